#include "protocol/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace assay::host {

bool Channel::send(const std::string& message) const {
  const std::size_t size = message.size();
  std::string start(reinterpret_cast<const char*>(&size), sizeof size);
  start.append(message, 0, 4096);  // In two pieces, it would wake the reader twice.
  const std::size_t sent = start.size() - sizeof size;
  return write(start.data(), start.size()) && write(message.data() + sent, size - sent);
}

std::optional<std::string> Channel::receive(const std::function<bool()>& keep_waiting) const {
  std::size_t size = 0;
  if (!read(&size, sizeof size, keep_waiting)) return {};
  std::string message(size, '\0');
  if (!read(message.data(), size, keep_waiting)) return {};
  return message;
}

void Channel::interrupt() const {
  shutdown(socket_, SHUT_RD);
}

bool Channel::write(const void* data, std::size_t size) const {
  for (std::size_t done = 0; done < size;) {
    const ssize_t sent =
        ::send(socket_, static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) done += static_cast<std::size_t>(sent);
  }
  return true;
}

bool Channel::read(void* data, std::size_t size, const std::function<bool()>& keep_waiting) const {
  constexpr int tick_ms = 100;
  for (std::size_t done = 0; done < size;) {
    if (keep_waiting && !keep_waiting()) return false;
    pollfd watched{socket_, POLLIN, 0};
    if (keep_waiting && poll(&watched, 1, tick_ms) <= 0) continue;
    const ssize_t received = recv(socket_, static_cast<char*>(data) + done, size - done, 0);
    if (received == 0 || (received < 0 && errno != EINTR)) return false;
    if (received > 0) done += static_cast<std::size_t>(received);
  }
  return true;
}

}  // namespace assay::host

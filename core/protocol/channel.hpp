#pragma once

#include "common/system.hpp"

#include <cstddef>
#include <functional>
#include <optional>

namespace assay::host {

// Whole messages over a stream socket, which it owns.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  // False if the other end has gone.
  bool send(const std::string& message) const;

  // Nothing if the other end has gone. `keep_waiting`, if given, is asked before each read and ten
  // times a second while nothing arrives; false gives up.
  std::optional<std::string> receive(const std::function<bool()>& keep_waiting = {}) const;

  // From any thread: ends all waiting, as if the other end had gone.
  void interrupt() const;

 private:
  bool write(const void* data, std::size_t size) const;
  bool read(void* data, std::size_t size, const std::function<bool()>& keep_waiting) const;

  Descriptor socket_;
};

}  // namespace assay::host

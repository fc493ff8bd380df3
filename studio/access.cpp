#include "access.hpp"

#include "common/errors.hpp"

#include <unistd.h>

#include <array>

namespace assay::host {
namespace {

// With any port, since a tunnel may begin at another.
bool is_loopback(const std::string& host) {
  const std::size_t colon = host.find_last_not_of("0123456789");
  const bool has_port = colon != std::string::npos && host[colon] == ':';
  return contains(Names{"127.0.0.1", "localhost", "[::1]"},
                  has_port ? host.substr(0, colon) : host);
}

// In a time that does not tell how much of it is right.
bool begins_with_secret(const std::string& text, const std::string& secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t at = 0; at < secret.size(); ++at) difference |= text[at] ^ secret[at];
  return difference == 0;
}

}  // namespace

Access::Access() {
  std::array<std::uint64_t, 2> token{};
  if (getentropy(token.data(), sizeof token) != 0) fail("the system gives no random numbers");
  prefix_ = fmt::format("/{:016x}{:016x}/", token[0], token[1]);
}

std::string Access::objection_to(const std::string& path, const std::string& host,
                                 const std::string& origin) const {
  if (!is_loopback(host)) return "The studio answers only as 127.0.0.1 or localhost.";
  if (!origin.empty() && origin != "http://" + host) return "The studio answers only its own page.";
  if (!begins_with_secret(path, prefix_))
    return "Open the whole address that runner studio printed, up to its last slash. Each start "
           "has a new one.";
  return {};
}

}  // namespace assay::host

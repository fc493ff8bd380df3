#pragma once

#include "common/text.hpp"

#include <fmt/format.h>

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <utility>

namespace assay::host {

// A bad command line or experiment file: nothing has run, and the exit status is 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws Exception with a formatted message.
template <class Exception = std::runtime_error, class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Exception(fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Not a runtime_error, so that code which recovers from failures lets it pass.
struct Stopped : std::exception {};

// Whoever started some long work: it hears what stops nothing, and may ask the work to stop.
struct Caller {
  std::function<void(const std::string&)> notice = [](const std::string&) {};
  std::stop_token stop;

  void throw_if_stopped() const {
    if (stop.stop_requested()) throw Stopped();
  }
};

}  // namespace assay::host

#pragma once

#include "common/text.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <stdexcept>
#include <string>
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

// Something that the user should know and that stops nothing. Not even a closed stderr does.
inline void notice(const std::string& text) {
  std::fprintf(stderr, "runner: %s\n", printable(text).c_str());
}

}  // namespace assay::host

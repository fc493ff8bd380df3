// One key as text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cuckoo {

struct ParsedKey {
  std::uint64_t key = 0;
  const char* fault = nullptr;  // Why it is none, to follow the text in a message.
};

// With `hex`, digits are hexadecimal even without 0x.
ParsedKey parse_key(std::string_view text, bool hex);

// Whether it was meant as a number, however wrong, and so cannot be a header.
bool meant_as_number(std::string_view text, bool hex);

}  // namespace cuckoo

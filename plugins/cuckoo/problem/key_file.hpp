// Users' lists of keys. docs/cuckoo.md describes what they may look like.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace cuckoo {

struct KeyFormat {
  std::string column;            // A name, a number from 1, or "" to find it.
  std::string column_parameter;  // What the user sets `column` with.
  bool hex = false;              // Even without 0x.
  int bits = 64;
};

// At least one, in order, repeats included. A fault names the file and the line.
std::vector<std::uint64_t> read_keys(const std::filesystem::path& path, const KeyFormat& format);

}  // namespace cuckoo

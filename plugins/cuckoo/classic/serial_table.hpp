#pragma once

#include "classic/hashes.hpp"
#include "classic/table.hpp"

#include <span>

namespace cuckoo {

// The classic algorithm on one thread: a key at a time, and new functions when a chain is too long.
class SerialTable {
 public:
  SerialTable(std::span<Key> slots, HashFunctions hashes, BuildLimits limits)
      : slots_(slots), hashes_(hashes), limits_(limits) {}

  BuildReport build(std::span<const Key> keys, std::uint64_t seed);
  void find(std::span<const Key> queries, std::span<std::uint8_t> found) const;

 private:
  std::uint32_t attempt(std::span<const Key> keys);

  std::span<Key> slots_;
  HashFunctions hashes_;
  BuildLimits limits_;
  bool has_marker_ = false;
};

}  // namespace cuckoo

#pragma once

#include "store/table.hpp"

namespace assay::host {

// A case with its samples and arrays, or news of a machine.
struct JournalEntry {
  std::int64_t sweep_id = 0;
  Table cases;
  Table samples;
  Table machines;
  std::vector<SavedArray> saved;
  std::string inputs;  // More lines for that attribute.
  Table kernels = {};
};

// Journal version 1, as docs/results.md describes it.
std::string encode_entry(const JournalEntry& entry);
JournalEntry decode_entry(std::string_view bytes);  // Throws if they are no entry.

}  // namespace assay::host

#pragma once

#include "engine/context.hpp"
#include "store/destination.hpp"

namespace assay::host {

struct MergeResult {
  Results results;
  fs::path path;
  Names gaps;  // What is missing, in words.
};

// Joins parts of one sweep: shards, merges of them, or files in which it was resumed. Throws
// UsageError, and writes nothing, if they do not belong together.
MergeResult merge_files(const Context& context, const Names& parts, Destination destination);

}  // namespace assay::host

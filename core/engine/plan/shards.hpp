#pragma once

#include "protocol/case.hpp"

#include <span>

namespace assay::host {

struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;
};

// Leaves the shard's cases. Groups stay whole, and two shards differ by no more than one group's
// cases. Files of different releases are merged, so the split must never change.
void keep_shard(std::vector<Case>& cases, Shard shard);

// The runs of cases that differ only in their variant.
std::vector<std::span<const Case>> groups_of(const std::vector<Case>& cases);

}  // namespace assay::host

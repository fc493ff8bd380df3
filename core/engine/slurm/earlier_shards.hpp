// What an earlier `runner submit` has left in the shard_folder of a result file.
#pragma once

#include "engine/plan/plan.hpp"

namespace assay::host {

// The first default path that is free. With --resume, the last whose shards can go on as planned;
// failing that, the last that has shards, so that its refusal can say what changed.
fs::path default_merged_path(const Destination& merged, Plan& plan);

// Throws UsageError for all that the jobs would refuse, before they have waited in the queue.
void check_earlier_shards(const Caller& caller, const Destination& merged, Plan& plan);

// With their journals.
void move_shards(const fs::path& from, const fs::path& to);

}  // namespace assay::host

// What an earlier `runner submit` has left in the shard_folder of a result file.
#pragma once

#include "engine/plan/input_files.hpp"
#include "store/destination.hpp"

namespace assay::host {

// The first default path that is free. With --resume, the last whose shards can go on as `wanted`;
// failing that, the last that has shards, so that its refusal can say what changed.
std::filesystem::path default_merged_path(const Destination& merged, const Attributes& wanted,
                                          InputFiles& inputs);

// Throws UsageError for all that the jobs would refuse, before they have waited in the queue.
void check_earlier_shards(const Caller& caller, const Destination& merged,
                          const std::string& experiment_file, const Attributes& wanted,
                          InputFiles& inputs);

// With their journals.
void move_shards(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace assay::host

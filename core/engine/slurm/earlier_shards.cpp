#include "engine/slurm/earlier_shards.hpp"

#include "engine/sweep/resume.hpp"

namespace assay::host {
namespace {

std::vector<fs::path> shards_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(folder, absent))
    if (file.extension() == ".h5" &&
        file.stem().string().find_first_not_of("0123456789") == std::string::npos)
      files.push_back(file);
  return files;
}

// Makes it the plan of that shard, and returns the shard's attributes.
Attributes plan_as(const fs::path& shard, Plan& plan) {
  Attributes stored = read_file_attributes(shard);
  plan.attributes["shard"] = stored.number("shard");
  return stored;
}

}  // namespace

fs::path default_merged_path(const Destination& merged, Plan& plan) {
  if (merged.force) return default_path(merged.stem, 1);
  fs::path last_with_shards;
  fs::path last_matching;
  for (int number = 1;; ++number) {
    fs::path path = default_path(merged.stem, number);
    if (!fs::exists(shard_folder(path)) && !fs::exists(path)) {
      if (!last_matching.empty()) return last_matching;
      return last_with_shards.empty() ? path : last_with_shards;
    }
    if (!merged.resume || !fs::exists(shard_folder(path))) continue;
    last_with_shards = path;
    const std::vector<fs::path> shards = shards_in(shard_folder(path));
    if (!shards.empty() && obstacles_to_resuming(plan_as(shards[0], plan), plan).empty())
      last_matching = path;
  }
}

void check_earlier_shards(const Caller& caller, const Destination& merged, Plan& plan) {
  const fs::path folder = shard_folder(merged.path);
  const std::vector<fs::path> shards = shards_in(folder);
  if (merged.resume && fs::exists(merged.path) &&
      (shards.empty() || !read_file_attributes(merged.path).contains("merged"))) {
    fail<UsageError>(
        "{0} is not just a merge of shards in {1}; go on with it without Slurm, by "
        "`runner {2} --resume -o {0}`",
        merged.path.string(), folder.string(), plan.options.file);
  }
  if (merged.resume && shards.empty())
    caller.notice("there are no shards to resume; all cases will run");
  check_destination(merged, caller);
  if (fs::exists(folder) && !merged.resume && !merged.force) {
    fail<UsageError>("{} exists; go on with --resume, or start afresh with --force",
                     folder.string());
  }
  for (const fs::path& shard : shards) {
    if (Journal::is_held(shard, caller))
      fail<UsageError>("another runner is writing {}", shard.string());
    if (merged.resume) require_resumable(shard, plan_as(shard, plan), plan);
  }
}

void move_shards(const fs::path& from, const fs::path& to) {
  for (const fs::path& shard : shards_in(from)) {
    fs::create_directories(to);
    if (fs::exists(journal_of(shard)))
      fs::rename(journal_of(shard), journal_of(to / shard.filename()));
    fs::rename(shard, to / shard.filename());
  }
}

}  // namespace assay::host

#include "engine/sweep/resume.hpp"

#include "engine/plan/identity.hpp"
#include "store/destination.hpp"

namespace assay::host {
namespace {

bool is_default_path(const fs::path& path, const std::string& stem) {
  const std::string name = path.stem();
  const bool is_numbered =
      name.starts_with(stem + "-") && name.size() > stem.size() + 1 &&
      name.find_first_not_of("0123456789", stem.size() + 1) == std::string::npos;
  return path.extension() == ".h5" && (name == stem || is_numbered);
}

bool has_same_flags(const Attributes& stored, const Attributes& wanted) {
  return shard_text(stored) == shard_text(wanted) && stored.text("name") == wanted.text("name") &&
         read_manifest(stored.text("plan"))["the mode"] ==
             read_manifest(wanted.text("plan"))["the mode"];
}

}  // namespace

Names obstacles_to_resuming(const Attributes& stored, Plan& plan) {
  const Attributes& wanted = plan.attributes;
  Names obstacles;
  if (const Names changes = plan_changes(stored, wanted); !changes.empty())
    obstacles.push_back("the experiment has changed: " + join(changes, "; "));
  if (shard_text(stored) != shard_text(wanted)) {
    obstacles.push_back(
        fmt::format("the shard was {}, is {}", shard_text(stored), shard_text(wanted)));
  }
  append(obstacles, binary_changes(stored, wanted));
  append(obstacles, plan.inputs.changes_since(read_manifest(stored.text("inputs"))));
  return obstacles;
}

void require_resumable(const fs::path& path, const Attributes& stored, Plan& plan) {
  const Names obstacles = obstacles_to_resuming(stored, plan);
  if (obstacles.empty()) return;
  fail<UsageError>("cannot resume {}: {}. To start afresh, leave out --resume", path.string(),
                   join(obstacles, "; "));
}

fs::path find_resumable(const std::string& stem, Plan& plan, const Caller& caller) {
  using Rank = std::tuple<bool, fs::file_time_type, fs::path>;
  std::optional<Rank> best;
  std::error_code ignored;
  for (const fs::path& path :
       fs::directory_iterator(default_path(stem, 1).parent_path(), ignored)) {
    if (!is_default_path(path, stem)) continue;
    try {
      const Attributes stored = read_file_attributes(path);
      if (!has_same_flags(stored, plan.attributes)) continue;
      const Rank rank{obstacles_to_resuming(stored, plan).empty(), fs::last_write_time(path), path};
      if (!best || rank > *best) best = rank;
    } catch (const std::runtime_error& error) {
      caller.notice(error.what());
    }
  }
  return best ? std::get<fs::path>(*best) : fs::path();
}

ResultBuilder open_to_resume(const fs::path& path, Plan& plan) {
  ResultBuilder stored = ResultBuilder::open(path);
  require_resumable(path, stored.attributes, plan);
  for (const char* name : {"name", "description", "experiment", "booleans"})
    stored.attributes[name] = plan.attributes.at(name);
  stored.attributes.erase("merged");  // It is about to hold more than its shards do.
  return stored;
}

bool is_due(const Plan& plan, const ResultBuilder& stored, std::int64_t number) {
  return !stored.has(number) || (plan.options.retries && !stored.is_settled(number));
}

}  // namespace assay::host

#include "store/destination.hpp"

#include "common/system.hpp"

#include <thread>

namespace assay::host {
namespace {

// A runner that was killed a moment ago may still be on its way out.
template <class Attempt>
void wait_for_lock(const fs::path& path, Attempt attempt) {
  for (const Stopwatch watch; !attempt();
       std::this_thread::sleep_for(std::chrono::milliseconds(10)))
    if (watch.seconds() > 0.25) fail<UsageError>("another runner is writing {}", path.string());
}

void refuse_if_taken(const Destination& destination) {
  std::error_code ignored;
  if (destination.force || destination.resume || !fs::exists(destination.path, ignored)) return;
  fail<UsageError>("{} exists; choose another name, or replace it with --force",
                   destination.path.string());
}

// What a killed runner was writing; StagedFile takes the first free one of these names.
void remove_staged_copies(const fs::path& path) {
  std::error_code ignored;
  const fs::path target = fs::weakly_canonical(path, ignored);
  const std::string name = target.filename();
  for (int number = 0;
       fs::remove(target.parent_path() / fmt::format(".{}.{}.part", name, number), ignored);)
    ++number;
}

LockedPath lock_free_default(const std::string& stem, const Caller& caller) {
  make_folder_for(default_path(stem, 1));
  for (int number = 1;; ++number) {
    const fs::path path = default_path(stem, number);
    if (fs::exists(path) || fs::exists(shard_folder(path))) continue;
    std::unique_ptr<Journal> journal = Journal::acquire(path, caller);
    if (journal && !fs::exists(path)) return {path, std::move(journal)};
  }
}

}  // namespace

fs::path default_path(const std::string& stem, int number) {
  return fs::path("results") / (number > 1 ? fmt::format("{}-{}.h5", stem, number) : stem + ".h5");
}

fs::path shard_folder(const fs::path& results) {
  return fs::path(results).replace_extension(
      results.extension() == ".h5" ? ".shards" : results.extension().string() + ".shards");
}

void check_destination(const Destination& destination, const Caller& caller) {
  std::error_code ignored;
  const fs::path& path = destination.path;
  if (path.empty()) return;
  if (!path.has_filename() || fs::is_directory(path, ignored))
    fail<UsageError>("{} is a folder; -o takes the name of a file", path.string());
  if (fs::is_other(path, ignored)) fail<UsageError>("{} is not a regular file", path.string());
  wait_for_lock(path, [&] { return !Journal::is_held(path, caller); });
  refuse_if_taken(destination);
}

LockedPath lock_destination(const Destination& destination, const Caller& caller) {
  if (destination.none) return {};
  LockedPath locked{destination.path, nullptr};
  if (locked.path.empty() && !destination.force) {
    locked = lock_free_default(destination.stem, caller);
  } else {
    if (locked.path.empty()) locked.path = default_path(destination.stem, 1);
    make_folder_for(locked.path);
    wait_for_lock(locked.path, [&] {
      return (locked.journal = Journal::acquire(locked.path, caller)) != nullptr;
    });
    refuse_if_taken(destination);
  }
  remove_staged_copies(locked.path);
  return locked;
}

LockedPath lock_again(const fs::path& lost, fs::file_time_type written, fs::perms closed,
                      const Caller& caller) {
  make_folder_for(lost);
  fs::path path = lost;
  for (int number = 2;; ++number) {
    std::error_code absent;
    const auto is_free = [&] {
      return !fs::exists(path) || fs::last_write_time(path, absent) == written;
    };
    std::unique_ptr<Journal> journal = is_free() ? Journal::acquire(path, caller, closed) : nullptr;
    if (journal && is_free()) return {path, std::move(journal)};
    path.replace_filename(
        fmt::format("{}-{}{}", lost.stem().string(), number, lost.extension().string()));
  }
}

}  // namespace assay::host

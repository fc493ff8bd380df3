#include "schedule/linked.hpp"

#include "common/errors.hpp"
#include "common/system.hpp"
#include "schedule/worker_client.hpp"
#include "worker/library.hpp"

namespace assay::host {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& file, const fs::path& folder) {
  const fs::path relative = fs::canonical(file).lexically_relative(fs::weakly_canonical(folder));
  return !relative.empty() && *relative.begin() != "..";
}

fs::path folder_of(const fs::path& file) {
  return fs::absolute(file).parent_path();
}

template <class Files>
bool is_among(const fs::path& file, const Files& files) {
  return std::ranges::any_of(files, [&](const auto& other) { return is_same_file(file, other); });
}

// Such as conda's, a bundle's or the CUDA toolkit's: nobody builds those with a plugin.
bool is_installed(const fs::path& library) {
  const fs::path folder = folder_of(library);
  const auto is_beside = [&](const std::string& other) {
    return is_same_file(folder_of(other), folder);
  };
  return std::ranges::any_of(loaded_libraries(), is_beside) ||
         fs::exists(folder / "libcudart_static.a");
}

std::string joined_path(Names entries) {
  std::erase(entries, "");
  return join(entries, ":");
}

}  // namespace

Paths linked_libraries(const Names& plugin, const Environment& environment) {
  const Names runners = loaded_libraries();
  const auto is_the_systems = [&](const fs::path& library) {
    const auto holds = [&](const fs::path& folder) { return is_within(library, folder); };
    const auto is_beside = [&](const std::string& own) { return holds(folder_of(own)); };
    return std::ranges::any_of(Paths{"/lib", "/lib64", "/usr/lib", "/usr/lib64"}, holds) &&
           std::ranges::none_of(plugin, is_beside);
  };
  Paths linked;
  for (const fs::path library : WorkerClient({.environment = environment}).list_libraries(plugin)) {
    if (is_among(library, plugin) || is_among(library, runners) || is_the_systems(library))
      continue;
    linked.push_back(library);
  }
  return linked;
}

Environment searching_first(const std::string& folder) {
  return {{"LD_LIBRARY_PATH", joined_path({fs::absolute(folder), environment("LD_LIBRARY_PATH")})}};
}

void keep_libraries_apart(const Names& ours, const Names& theirs, const Names& borrowed,
                          bool may_share, Environment& environment) {
  const fs::path plugin = theirs.back();
  const fs::path folder = folder_of(plugin);
  if (is_same_file(plugin, ours.back())) return;
  const auto passes_over_a_copy = [&](const fs::path& library) {
    const fs::path copy = folder / library.filename();
    return fs::exists(copy) && !is_same_file(copy, library);
  };
  // An RPATH comes before LD_LIBRARY_PATH, but a library that is loaded is not searched for.
  Paths linked = linked_libraries(theirs, environment);
  Names preloads{host::environment("LD_PRELOAD")};
  for (const fs::path& library : linked) {
    if (passes_over_a_copy(library)) preloads.push_back(library.filename());
  }
  if (preloads.size() > 1) {
    environment["LD_PRELOAD"] = joined_path(preloads);
    linked = linked_libraries(theirs, environment);
  }

  const Paths our_linked = linked_libraries(ours);
  const Paths lent = borrowed.empty() ? Paths{} : linked_libraries(borrowed);
  for (const fs::path& library : linked) {
    if (!is_among(library, our_linked) || is_among(library, lent)) continue;
    if (is_within(library, folder) || passes_over_a_copy(library)) {
      fail<UsageError>(
          "--against: both builds run {}, whatever {} holds; check LD_LIBRARY_PATH and their RPATH",
          library.string(), folder.string());
    }
    const bool is_newer = fs::last_write_time(library) > fs::last_write_time(plugin);
    if (may_share || (is_installed(library) && !is_newer)) continue;
    fail<UsageError>(
        "--against: both builds would run {}. Put the {} that the other was built with into {}, "
        "or if it has not changed, pass --share-libraries",
        library.string(), library.filename().string(), folder.string());
  }
}

}  // namespace assay::host

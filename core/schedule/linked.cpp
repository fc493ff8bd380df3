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

bool is_in_a_build_folder(const fs::path& file) {
  for (fs::path above = fs::canonical(file); above.has_relative_path();) {
    above = above.parent_path();
    std::error_code ignored;
    if (fs::exists(above / "CMakeCache.txt", ignored)) return true;
  }
  return false;
}

void put_first(Environment& variables, const char* name, const std::string& entry) {
  const std::string rest = variables.contains(name) ? variables[name] : environment(name);
  variables[name] = rest.empty() ? entry : entry + ":" + rest;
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
  Environment variables;
  put_first(variables, "LD_LIBRARY_PATH", fs::absolute(folder));
  return variables;
}

void keep_libraries_apart(const Names& ours, const Names& theirs, const Names& borrowed,
                          Environment& environment) {
  const fs::path plugin = theirs.back();
  const fs::path folder = folder_of(plugin);
  if (is_same_file(plugin, ours.back())) return;
  const auto passes_over_a_copy = [&](const fs::path& library) {
    const fs::path copy = folder / library.filename();
    return fs::exists(copy) && !is_same_file(copy, library);
  };
  // An RPATH comes before LD_LIBRARY_PATH, but a library that is loaded is not searched for.
  Paths linked = linked_libraries(theirs, environment);
  if (std::ranges::any_of(linked, passes_over_a_copy)) {
    for (const fs::path& library : linked) {
      if (!passes_over_a_copy(library)) continue;
      Names preloads = split(environment.contains("LD_PRELOAD") ? environment["LD_PRELOAD"]
                                                                : host::environment("LD_PRELOAD"),
                             ':');
      preloads.push_back(library.filename());  // Last, since a sanitizer's must be first.
      std::erase(preloads, "");
      environment["LD_PRELOAD"] = join(preloads, ":");
    }
    linked = linked_libraries(theirs, environment);
  }

  const Paths our_linked = linked_libraries(ours);
  const Paths lent = borrowed.empty() ? Paths{} : linked_libraries(borrowed);
  Names shared;
  for (const fs::path& library : linked) {
    if (!is_among(library, our_linked) || is_among(library, lent)) continue;
    if (is_within(library, folder)) {
      fail<UsageError>(
          "--against: this build runs the other's {}; check LD_LIBRARY_PATH and its "
          "RPATH",
          library.string());
    }
    if (passes_over_a_copy(library)) {
      fail<UsageError>(
          "--against: the other build runs this one's {}, and cannot be made to take "
          "its own; build it in a folder of its own",
          library.string());
    }
    if (is_within(library, folder_of(ours.back())) || is_in_a_build_folder(library) ||
        fs::last_write_time(library) > fs::last_write_time(plugin)) {
      fail<UsageError>(
          "--against: the other build would run this one's {}; put the {} that it was "
          "built with into {}",
          library.string(), library.filename().string(), folder.string());
    }
    append_new(shared, {library.parent_path()});
  }
  if (!shared.empty()) notice("--against: both builds run the same libraries from " + join(shared));
}

}  // namespace assay::host

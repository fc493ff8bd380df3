#include "engine/against/other_build.hpp"

#include "engine/plugins/catalog.hpp"

#include <fnmatch.h>

namespace assay::host {
namespace {

// Such as conda's, a bundle's or the CUDA toolkit's: nobody builds those with a plugin.
bool is_installed(const Context& context, const fs::path& library) {
  const fs::path folder = folder_of(library);
  const auto is_beside = [&](const std::string& other) {
    return is_same_file(folder_of(other), folder);
  };
  return std::ranges::any_of(runners_libraries(context), is_beside) ||
         fs::exists(folder / "libcudart_static.a");
}

std::string joined_path(Names entries) {
  std::erase(entries, "");
  return join(entries, ":");
}

// Adds to `environment` what the other build needs in order to run the libraries in its folder.
// Throws UsageError if both would still run one library, unless they `may_share`. `borrowed` is our
// workload, if it has none.
void keep_libraries_apart(const Context& context, const Names& ours, const Names& theirs,
                          const Names& borrowed, bool may_share, Environment& environment) {
  const fs::path plugin = theirs.back();
  const fs::path folder = folder_of(plugin);
  if (is_same_file(plugin, ours.back())) return;
  const auto passes_over_a_copy = [&](const fs::path& library) {
    const fs::path copy = folder / library.filename();
    return fs::exists(copy) && !is_same_file(copy, library);
  };
  // An RPATH comes before LD_LIBRARY_PATH, but a library that is loaded is not searched for.
  Paths linked = linked_libraries(context, theirs, environment);
  Names preloads{host::environment("LD_PRELOAD")};
  for (const fs::path& library : linked)
    if (passes_over_a_copy(library)) preloads.push_back(library.filename());
  if (preloads.size() > 1) {
    environment["LD_PRELOAD"] = joined_path(preloads);
    linked = linked_libraries(context, theirs, environment);
  }

  const Paths our_linked = linked_libraries(context, ours);
  const Paths lent = borrowed.empty() ? Paths{} : linked_libraries(context, borrowed);
  for (const fs::path& library : linked) {
    if (!is_among(library, our_linked) || is_among(library, lent)) continue;
    if (is_within(library, folder) || passes_over_a_copy(library)) {
      fail<UsageError>(
          "--against: both builds run {}, whatever {} holds; check LD_LIBRARY_PATH and their RPATH",
          library.string(), folder.string());
    }
    const bool is_newer = fs::last_write_time(library) > fs::last_write_time(plugin);
    if (may_share || (is_installed(context, library) && !is_newer)) continue;
    fail<UsageError>(
        "--against: both builds would run {}. Put the {} that the other was built with into {}, "
        "or if it has not changed, pass --share-libraries",
        library.string(), library.filename().string(), folder.string());
  }
}

const ParameterInfo* counterpart(const ParameterInfo& parameter, const PluginInfo& plugin) {
  const ParameterInfo* found = find_named(plugin.parameters, parameter.name);
  return found != nullptr && found->type == parameter.type ? found : nullptr;
}

void note_differences(const Context& context, const PluginInfo& ours, const PluginInfo& other) {
  for (const ParameterInfo& parameter : ours.parameters) {
    const ParameterInfo* theirs = counterpart(parameter, other);
    if (theirs == nullptr && parameter.library == 0) {
      context.notice(fmt::format("the other build has no {} parameter '{}', and runs without it",
                                 type_name(parameter.type), parameter.name));
    } else if (theirs != nullptr && theirs->default_value != parameter.default_value) {
      context.notice(
          fmt::format("the builds have different defaults for '{}'; both are given this one's",
                      parameter.name));
    }
  }
}

OtherBuild in_file(const Context& context, const PluginInfo& ours, const fs::path& file,
                   const RunOptions& options) {
  OtherBuild other{Catalog(context, options.plugin_dirs).get(file), true, {}};
  const PluginInfo& theirs = other.plugin;
  if (theirs.name != ours.name && !is_script(theirs.paths()[0]))
    fail<UsageError>("--against: {} holds {}, not {}", file.string(), theirs.name, ours.name);
  other.has_own_workload = theirs.libraries.size() == 1 || theirs.paths()[0] != ours.paths()[0];
  const Names our_files = ours.libraries.back().files();
  if (is_same_file(file, our_files[0])) {
    context.notice("--against: both builds are " + file.string());
    return other;
  }
  for (const std::string& shared : theirs.libraries.back().files()) {
    if (options.shares_libraries || !is_among(shared, our_files)) continue;
    fail<UsageError>(
        "--against: both builds would use {}. Give the other a folder with its own copy, or "
        "if that has not changed, pass --share-libraries",
        shared);
  }
  return other;
}

OtherBuild in_folder(const Context& context, const PluginInfo& ours, const std::string& folder,
                     bool may_share_libraries) {
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored))
    fail<UsageError>("--against: there is no {} {}", is_plugin_file(folder) ? "file" : "folder",
                     folder);
  const Environment searches_first{
      {"LD_LIBRARY_PATH", joined_path({fs::absolute(folder), environment("LD_LIBRARY_PATH")})}};
  Catalog found(context, {folder}, searches_first);
  const std::optional<PluginInfo> own = found.find(ours.name);
  OtherBuild other{own ? *own : found.extend(ours.paths()[0]), own.has_value(), searches_first};
  if (!other.has_own_workload && other.plugin.libraries.size() == 1) {
    fail<UsageError>("--against: {} holds no build of {}; name the folder that its .so file is in",
                     folder, ours.name);
  }
  const std::string theirs = other.plugin.paths().back();
  if (is_same_file(theirs, ours.paths().back()))
    context.notice("--against: both builds are " + theirs);
  keep_libraries_apart(context, ours.paths(), other.plugin.paths(),
                       other.has_own_workload ? Names{} : Names{ours.paths()[0]},
                       may_share_libraries, other.environment);
  return other;
}

}  // namespace

OtherBuild find_other_build(const Context& context, const PluginInfo& ours,
                            const RunOptions& options) {
  const std::string place = options.against.value_or("");
  const Names& sources = ours.libraries.back().sources;
  std::error_code absent;
  fs::path file = place;
  if (fs::is_directory(place, absent) && !sources.empty()) {
    file /= fs::path(sources[0]).filename();
    if (is_script(file) && !fs::exists(file, absent))
      fail<UsageError>("--against: {} holds no {}", place, file.filename().string());
  }
  OtherBuild other = is_plugin_file(file) && fs::is_regular_file(file, absent)
                         ? in_file(context, ours, file, options)
                         : in_folder(context, ours, place, options.shares_libraries);
  note_differences(context, ours, other.plugin);
  return other;
}

RunCase translate(const RunCase& request, const PluginInfo& ours, const PluginInfo& theirs) {
  RunCase same = request;
  same.paths = theirs.paths();
  same.save.clear();
  same.writes_files = false;
  same.current.parameters.clear();
  for (const ParameterInfo& parameter : theirs.parameters) {
    same.current.parameters.push_back(counterpart(parameter, ours) != nullptr
                                          ? value_named(ours, request.current, parameter.name)
                                          : parameter.default_value);
  }
  return same;
}

Names lost_variants(const Experiment& experiment, const PluginInfo& other) {
  Names lost;
  for (const VariantInfo& variant : other.variants) {
    const auto selects = [&](const std::string& pattern) {
      if (other.preferred(pattern) == &variant)
        return experiment.plugin.preferred(pattern) == nullptr;
      return fnmatch(pattern.c_str(), variant.name.c_str(), 0) == 0;
    };
    if (find_named(experiment.plugin.variants, variant.name) == nullptr &&
        std::ranges::any_of(experiment.variant_patterns, selects))
      lost.push_back(variant.name);
  }
  return lost;
}

}  // namespace assay::host

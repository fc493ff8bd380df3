#include "engine/plan/input_files.hpp"

#include "common/system.hpp"
#include "store/origins.hpp"

namespace assay::host {

namespace {

std::string seen_from(const fs::path& folder, const std::string& path) {
  if (path.empty()) return path;
  const fs::path whole = fs::absolute(path);
  // Links within the folder are not followed: they move with it, while their targets stay.
  for (fs::path above = whole; above.has_relative_path(); above = above.parent_path())
    if (is_same_file(above, folder)) return whole.lexically_relative(above);
  std::error_code error;
  const std::string relative = fs::relative(whole, folder, error);
  return error || path.starts_with('/') ? path : relative;
}

}  // namespace

InputFiles::InputFiles(const fs::path& experiment_folder)
    : folder_(experiment_folder.empty() ? fs::current_path() : fs::absolute(experiment_folder)) {}

const std::string& InputFiles::portable(const std::string& path) {
  const auto [known, is_new] = portable_.try_emplace(path);
  if (is_new) known->second = seen_from(folder_, path);
  return known->second;
}

std::string InputFiles::portable(const ParameterInfo& parameter, const Value& value) {
  if (!is_set(value)) return "unset";
  return parameter.is(ASSAY_INPUT_PATH | ASSAY_OUTPUT_PATH) ? portable(to_text(value))
                                                            : to_text(value);
}

bool InputFiles::add(const std::string& name) {
  if (files_.contains(name)) return true;
  std::error_code ignored;
  if (!fs::is_regular_file(folder_ / name, ignored)) return false;
  try {
    files_.emplace(name, WatchedFile(folder_ / name));
  } catch (const std::runtime_error&) {
    return false;  // The cases that need it will say why.
  }
  return true;
}

std::string InputFiles::note(const std::string& path) {
  const std::string& name = portable(path);
  if (files_.contains(name) || !add(name)) return {};
  return manifest_text({{name, files_.at(name).checksum()}});
}

Names InputFiles::changes_since(const Manifest& earlier) {
  Names changes;
  for (const auto& [name, checksum] : earlier) {
    const bool exists = add(name);
    if (exists && files_.at(name).checksum() == checksum) continue;
    changes.push_back(
        fmt::format("the input file {} {}", name, exists ? "has changed" : "cannot be read"));
  }
  return changes;
}

Manifest InputFiles::expect(const PluginInfo& plugin, const Case& current) {
  Names paths = latest_noted_;
  for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
    const Value& value = current.parameters[index];
    if (plugin.parameters[index].is(ASSAY_INPUT_PATH) && is_set(value))
      paths.push_back(to_text(value));
  }
  Manifest contents;
  for (const std::string& path : paths) {
    const auto found = files_.find(portable(path));
    if (found != files_.end()) contents[found->first] = found->second.latest_checksum();
  }
  return contents;
}

InputFiles::Read InputFiles::settle(const PluginInfo& plugin, const Case& current,
                                    const Names& noted, const Manifest& expected) {
  Read read;
  latest_noted_ = noted;
  for (const std::string& path : noted) read.new_lines += note(path);
  Manifest contents = expect(plugin, current);
  for (auto& [name, checksum] : contents) {
    const bool has_changed = files_.at(name).has_changed();
    const bool was_steady = expected.contains(name) ? expected.at(name) == checksum : !has_changed;
    if (!was_steady) checksum = changing_file;
    if (has_changed || !was_steady) read.changed.push_back(name);
  }
  read.checksums = manifest_text(contents);
  if (!contents.empty()) read.checksums.pop_back();
  return read;
}

Manifest InputFiles::checksums() const {
  Manifest checksums;
  for (const auto& [name, file] : files_) checksums.emplace(name, file.checksum());
  return checksums;
}

}  // namespace assay::host

#include "schedule/input_files.hpp"

#include "common/system.hpp"

namespace assay::host {

namespace fs = std::filesystem;

InputFiles::InputFiles(const fs::path& experiment_folder)
    : folder_(experiment_folder.empty() ? fs::current_path() : fs::absolute(experiment_folder)) {}

std::string InputFiles::portable(const std::string& path) const {
  if (path.empty()) return path;
  const fs::path whole = fs::absolute(path);
  // Links within the folder are not followed: they move with it, while their targets stay.
  for (fs::path above = whole; above.has_relative_path(); above = above.parent_path()) {
    if (is_same_file(above, folder_)) return whole.lexically_relative(above);
  }
  std::error_code error;
  const std::string relative = fs::relative(whole, folder_, error);
  return error || path.starts_with('/') ? path : relative;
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
  const std::string name = portable(path);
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

Manifest InputFiles::contents(const Names& paths) {
  Manifest contents;
  for (const std::string& path : paths) {
    const auto found = files_.find(portable(path));
    if (found != files_.end()) contents[found->first] = found->second.latest_checksum();
  }
  return contents;
}

Manifest InputFiles::checksums() const {
  Manifest checksums;
  for (const auto& [name, file] : files_) checksums.emplace(name, file.checksum());
  return checksums;
}

}  // namespace assay::host

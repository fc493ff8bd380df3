#include "schedule/input_files.hpp"

#include "common/checksum.hpp"

namespace assay::host {

namespace fs = std::filesystem;

InputFiles::InputFiles(const fs::path& experiment_folder)
    : folder_(experiment_folder.empty() ? fs::current_path() : fs::absolute(experiment_folder)) {}

std::string InputFiles::portable(const std::string& path) const {
  if (path.empty()) return path;
  std::error_code error;
  const std::string relative = fs::relative(fs::absolute(path), folder_, error);
  const bool is_elsewhere = path.starts_with('/') && relative.starts_with("..") &&
                            !path.starts_with((folder_ / "").string());
  return error || is_elsewhere ? path : relative;
}

bool InputFiles::add(const std::string& name) {
  if (checksums_.contains(name)) return true;
  std::error_code ignored;
  if (!fs::is_regular_file(folder_ / name, ignored)) return false;
  try {
    checksums_.emplace(name, file_checksum(folder_ / name));
  } catch (const std::runtime_error&) {
    return false;  // The cases that need it will say why.
  }
  return true;
}

std::string InputFiles::note(const std::string& path) {
  const std::string name = portable(path);
  if (checksums_.contains(name) || !add(name)) return {};
  return manifest_text({{name, checksums_.at(name)}});
}

Names InputFiles::changes_since(const Manifest& earlier) {
  Names changes;
  for (const auto& [name, checksum] : earlier) {
    const bool exists = add(name);
    if (exists && checksums_.at(name) == checksum) continue;
    changes.push_back(
        fmt::format("the input file {} {}", name, exists ? "has changed" : "cannot be read"));
  }
  return changes;
}

}  // namespace assay::host

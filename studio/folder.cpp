#include "folder.hpp"

#include "common/system.hpp"

#include <assay/support/staged_stream.hpp>

#include <deque>

namespace assay::host {
namespace {

bool holds(const fs::path& file, const std::string& bytes) {
  std::error_code absent;
  return fs::file_size(file, absent) == bytes.size() && read_bytes(file) == bytes;
}

// False if the name is taken.
bool try_to_save(const fs::path& name, const std::string& bytes, bool replaces) {
  if (!name.has_filename() || printable(name.native()) != name.native())
    fail<UsageError>("'{}' is not the name of a file", name.string());
  require_within(studio_root(), name);
  if (holds(name, bytes)) return true;
  if (fs::exists(name) && (!replaces || fs::is_other(name))) return false;
  StagedStream file(name);
  file << bytes;
  if (!replaces) return file.commit_if_absent();
  file.commit();
  return true;
}

}  // namespace

bool is_experiment_file(const fs::path& file) {
  return file.extension() == ".yaml" || file.extension() == ".yml";
}

Names list_files(const fs::path& folder) {
  constexpr std::size_t most_entries = 3000;
  Names files;
  std::size_t entries = 0;
  for (std::deque<fs::path> due{""}; !due.empty() && entries < most_entries; due.pop_front()) {
    const auto first = std::ssize(files);
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder / due.front(), unreadable)) {
      const fs::path name = due.front() / entry.path().filename();
      if (++entries > most_entries) break;
      if (name.filename().native().starts_with('.')) continue;
      if (entry.is_regular_file(unreadable)) files.push_back(name);
      if (fs::is_directory(entry.symlink_status(unreadable)) &&
          !fs::exists(entry.path() / "CMakeCache.txt", unreadable) &&
          !fs::exists(entry.path() / "pyvenv.cfg", unreadable))
        due.push_back(name);
    }
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

void save_file(const fs::path& name, const std::string& bytes, bool replaces) {
  if (!try_to_save(name, bytes, replaces)) throw FileExists(name);
}

std::string keep_file(const fs::path& name, const std::string& bytes) {
  fs::path free = name;
  for (int number = 2; !try_to_save(free, bytes, false); ++number)
    free.replace_filename(
        fmt::format("{}-{}{}", name.stem().string(), number, name.extension().string()));
  return free;
}

}  // namespace assay::host

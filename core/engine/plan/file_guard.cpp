#include "engine/plan/file_guard.hpp"

#include "common/system.hpp"
#include "store/journal.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <set>

namespace assay::host {
namespace {

std::string stem_key(const NamedFile& file) {
  const std::string path = file.path;
  const std::string& ending = file.parameter->ending;
  return without_links(path.substr(0, path.size() - (path.ends_with(ending) ? ending.size() : 0)));
}

// A file is replaced by making another beside it. Folders that are missing will be made.
void require_writable(const fs::path& path, const std::string& owner) {
  std::error_code absent;
  if (fs::is_other(path, absent)) return;
  fs::path folder = without_links(path).parent_path();
  while (folder.has_relative_path() && !fs::exists(fs::symlink_status(folder, absent)))
    folder = folder.parent_path();
  if (access((folder / ".").c_str(), W_OK | X_OK) == 0) return;
  fail<UsageError>("{} cannot be written to {}: {}", owner, path.string(), std::strerror(errno));
}

}  // namespace

void FileGuard::read(const fs::path& path, const std::string& owner) {
  std::error_code absent;
  if (fs::is_regular_file(path, absent)) claim({owner, {no_case, path, false, ""}});
}

void FileGuard::add(const PluginInfo& plugin, const std::vector<Case>& cases) {
  for (const LibraryInfo& library : plugin.libraries)
    for (const std::string& file : library.files()) read(file, "the plugin");
  for (const std::string& file : plugin.kernel_files()) read(file, "a kernel's source");
  std::set<std::string> seen;
  std::map<std::string, User> input_stems;
  for (const Case& current : cases) {
    if (!root_.empty()) confine(plugin, current);
    for (const NamedFile& file : named_inputs(plugin, current.parameters)) {
      if (!seen.insert(file.path).second) continue;
      const std::string& owner = file.parameter->name;
      if (!file.parameter->is(ASSAY_STEM)) read(file.path, owner);
      if (file.parameter->is(ASSAY_STEM))
        input_stems.try_emplace(stem_key(file),
                                User{owner, {current.number, file.path, false, ""}});
    }
  }
  for (const Case& current : cases) {
    for (const NamedFile& file : named_outputs(plugin, current.parameters)) {
      const User writer{file.parameter->name, {current.number, file.path, true, ""}};
      add_output(file, writer);
      const auto reader =
          file.parameter->is(ASSAY_STEM) ? input_stems.find(stem_key(file)) : input_stems.end();
      // A case that reads the stem too may give its files other names, and will note both.
      const auto is_same = [&](const NamedFile& input) { return stem_key(input) == reader->first; };
      if (reader != input_stems.end() &&
          std::ranges::none_of(named_inputs(plugin, current.parameters), is_same))
        refuse_clash(reader->second, writer);
    }
  }
}

void FileGuard::write(const fs::path& path, const std::string& owner) {
  require_within(root_, path);
  std::error_code absent;
  if (fs::is_directory(path, absent)) fail<UsageError>("{}, {}, is a folder", owner, path.string());
  claim({owner, {no_case, path, true, ""}});
  require_writable(path, owner);
}

void FileGuard::write_results(const fs::path& path) {
  if (path.empty()) return;
  require_within(root_, path);
  require_within(root_, journal_of(path));
  claim({"the result file", {no_case, path, true, ""}});
  claim({"the journal", {no_case, journal_of(path), true, ""}});
}

std::string FileGuard::objection_to(const FileUse& use) {
  try {
    require_within(root_, use.path);
    claim({"", use});
    if (use.is_output) require_writable(use.path, "an output");
  } catch (const UsageError& refusal) {
    return refusal.what();
  }
  return {};
}

void FileGuard::add_output(const NamedFile& file, const User& user) {
  const ParameterInfo& parameter = *file.parameter;
  if (!parameter.is(ASSAY_STEM)) claim(user, parameter.is(ASSAY_SHARED));
  if (parameter.is(ASSAY_SHARED)) return;
  std::error_code absent;
  if (parameter.is(ASSAY_STEM)) {
    const auto [first, is_new] = by_stem_.try_emplace(stem_key(file), user);
    if (!is_new) refuse_clash(first->second, user);
  } else if (!file.path.has_filename() || fs::is_directory(file.path, absent)) {
    fail<UsageError>("{} is a folder; {} takes the name of a file", user.use.path, user.owner);
  }
  require_writable(file.path, user.owner);
}

void FileGuard::confine(const PluginInfo& plugin, const Case& current) const {
  for (const auto files_of : {named_inputs, named_outputs})
    for (const NamedFile& file : files_of(plugin, current.parameters))
      require_within(root_, file.path);
}

void FileGuard::claim(const User& user, bool is_shared) {
  struct stat status {};
  const bool exists = stat(user.use.path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) return;  // Nothing in a pipe or a device is replaced.
  const std::string path = without_links(user.use.path);
  const std::pair inode(status.st_dev, status.st_ino);
  if (const auto named = by_path_.find(path); named != by_path_.end())
    refuse_clash(named->second, user);
  // The number of a file that has been replaced may have gone to another.
  const auto linked = by_inode_.find(inode);
  if (linked != by_inode_.end() && is_same_file(linked->second.use.path, path))
    refuse_clash(linked->second, user);
  if (is_shared) return;
  by_path_.try_emplace(path, user);
  if (exists) by_inode_.insert_or_assign(inode, user);
}

void FileGuard::refuse_clash(const User& first, const User& second) {
  const auto refuse_replacing = [](const User& writer, const User& victim) {
    fail<UsageError>("{} would replace {}, {}", writer.owner.empty() ? "an output" : writer.owner,
                     victim.owner.empty() ? "an input" : victim.owner, victim.use.path);
  };
  const FileUse& earlier = first.use;
  const FileUse& later = second.use;
  if (!earlier.is_output && !later.is_output) return;
  if (!later.is_output) refuse_replacing(first, second);
  if (!earlier.is_output) refuse_replacing(second, first);
  if (earlier.case_number == later.case_number) {
    if (second.owner.empty() || second.owner == first.owner) return;
    fail<UsageError>("{} and {} both name {}", first.owner, second.owner, later.path);
  }
  if (earlier.case_number == no_case) refuse_replacing(second, first);
  if (later.case_number == no_case) refuse_replacing(first, second);
  if (!later.contents.empty() && later.contents == earlier.contents) return;
  fail<UsageError>("cases {} and {} both write {}; put {{case}} in {}", earlier.case_number,
                   later.case_number, later.path, second.owner.empty() ? "its name" : second.owner);
}

}  // namespace assay::host

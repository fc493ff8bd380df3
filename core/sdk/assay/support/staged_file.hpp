#pragma once

#include <assay/detail/permissions.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>

namespace assay {

// Makes a file appear whole or not at all: write to path(), close it, then commit.
// Without a commit, the target is untouched and the staged copy is removed. A target that is
// replaced keeps its permissions. A pipe or a device is written directly.
class StagedFile {
 public:
  // Where the file system allows, an unnamed copy leaves nothing behind even if the process is
  // killed. Libraries that resolve the path they are given, such as HDF5, need a named one.
  enum class Copy : std::uint8_t { named, unnamed };

  // A new target lacks the `closed` rights.
  explicit StagedFile(const std::filesystem::path& target, Copy copy = Copy::named,
                      std::filesystem::perms closed = {}) {
    if (std::filesystem::is_directory(target))
      throw std::runtime_error("cannot write " + target.string() + ": it is a folder");
    if (std::filesystem::is_other(target)) {
      staged_ = target;
      return;
    }
    target_ = std::filesystem::weakly_canonical(target);  // Write through a link, not over it.
    const mode_t mode = detail::mode_to_create(target_) & ~static_cast<mode_t>(closed);
    if (copy == Copy::unnamed) {
      const auto folder = std::filesystem::absolute(target_).parent_path();
      descriptor_ = open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
      staged_ = "/proc/self/fd/" + std::to_string(descriptor_);
    }
    if (descriptor_ >= 0) return;
    claim_name([&](const char* name) {
      descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      return descriptor_ >= 0;
    });
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (has_name_) unlink(staged_.c_str());
  }

  const std::filesystem::path& path() const { return staged_; }

  // Replaces the target.
  void commit() {
    if (descriptor_ < 0) return;
    detail::copy_permissions(target_, descriptor_);
    if (fsync(descriptor_) != 0) fail();
    if (!has_name_) claim_name([&](const char* name) { return link_to(name); });
    if (rename(staged_.c_str(), target_.c_str()) != 0) fail();
    has_name_ = false;
  }

  // Returns false, and changes nothing, if the target exists.
  bool commit_if_absent() {
    if (descriptor_ < 0) return false;
    if (fsync(descriptor_) != 0) fail();
    if (link_to(target_.c_str())) return true;
    if (std::filesystem::exists(target_)) return false;
    commit();  // This file system has no hard links.
    return true;
  }

 private:
  // The first free name, claimed exclusively: writers on other machines may share the folder.
  template <class Create>
  void claim_name(Create create) {
    for (int attempt = 0; !has_name_; ++attempt) {
      std::filesystem::path name = target_;
      name.replace_filename("." + target_.filename().string() + "." + std::to_string(attempt) +
                            ".part");
      has_name_ = create(name.c_str());
      if (!has_name_ && errno != EEXIST) fail();
      if (has_name_) staged_ = name;
    }
  }

  bool link_to(const char* name) const {
    return linkat(AT_FDCWD, staged_.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  }

  [[noreturn]] void fail() const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + target_.string());
  }

  std::filesystem::path target_;
  std::filesystem::path staged_;
  int descriptor_ = -1;
  bool has_name_ = false;
};

}  // namespace assay

#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>

namespace assay {

// Makes a file appear whole or not at all: write to path(), close it, then commit.
// Without a commit, the target is untouched and the staged copy is removed.
class StagedFile {
 public:
  explicit StagedFile(const std::filesystem::path& target)
      : target_(std::filesystem::weakly_canonical(target)) {  // Write through a link, not over it.
    if (std::filesystem::exists(target_) && !std::filesystem::is_regular_file(target_)) {
      throw std::runtime_error("cannot write " + target.string() + ": it is not a regular file");
    }
    // The first free name, claimed exclusively: writers on other machines may share the folder.
    for (int attempt = 0; descriptor_ < 0; ++attempt) {
      staged_ = target_;
      staged_.replace_filename("." + target_.filename().string() + "." + std::to_string(attempt) +
                               ".part");
      descriptor_ = open(staged_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (descriptor_ < 0 && errno != EEXIST) fail();
    }
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    close(descriptor_);
    if (!renamed_) unlink(staged_.c_str());
  }

  const std::filesystem::path& path() const { return staged_; }

  // Replaces the target.
  void commit() {
    if (fsync(descriptor_) != 0 || rename(staged_.c_str(), target_.c_str()) != 0) fail();
    renamed_ = true;
  }

  // Returns false, and changes nothing, if the target exists.
  bool commit_if_absent() {
    if (fsync(descriptor_) != 0) fail();
    if (link(staged_.c_str(), target_.c_str()) == 0) return true;
    if (std::filesystem::exists(target_)) return false;
    commit();  // This file system has no hard links.
    return true;
  }

 private:
  [[noreturn]] void fail() const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + target_.string());
  }

  std::filesystem::path target_;
  std::filesystem::path staged_;
  int descriptor_ = -1;
  bool renamed_ = false;
};

}  // namespace assay

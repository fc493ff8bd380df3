#pragma once

#include <assay/support/staged_file.hpp>

#include <fstream>

namespace assay {

// Writes a file that appears only at commit. Failures throw std::system_error, naming the file.
class StagedStream : public std::ofstream {  // NOLINT(misc-multiple-inheritance): it has one base.
 public:
  explicit StagedStream(const std::filesystem::path& target)
      : name_(target), staged_(target, StagedFile::Copy::unnamed) {
    open(staged_.path(), std::ios::binary);
    check();
  }

  // Throws if a write has failed. The cause is errno, so call it soon after writing.
  void check() const {
    if (!fail()) return;
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + name_);
  }

  void commit() {
    close();
    check();
    staged_.commit();
  }

  // Returns false, and changes nothing, if the target exists.
  bool commit_if_absent() {
    close();
    check();
    return staged_.commit_if_absent();
  }

 private:
  std::string name_;
  StagedFile staged_;
};

}  // namespace assay

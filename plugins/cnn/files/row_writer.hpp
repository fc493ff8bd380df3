#pragma once

#include "files/number_row.hpp"

#include <assay/support/staged_file.hpp>

#include <fstream>

namespace cnn {

// Writes rows of numbers to a file that appears only at commit. Until then they are in one without
// a name, which even a killed process does not leave behind.
class RowWriter {
 public:
  explicit RowWriter(std::filesystem::path path)
      : path_(std::move(path)),
        file_(assay::StagedFile(path_).path(), std::ios::in | std::ios::out | std::ios::binary) {
    if (!file_) fail();
  }

  void write(const std::string& text) {
    if (!file_.write(text.data(), static_cast<std::streamsize>(text.size()))) fail();
  }

  template <class Real>
  void write_rows(std::span<const Real> values, std::size_t length) {
    std::string text;
    for (; !values.empty(); values = values.subspan(length)) {
      text.clear();
      append_row(text, values.first(length));
      write(text);
    }
  }

  void commit() {
    const bool empty = file_.tellp() == 0;
    if (!file_.flush() || !file_.seekg(0)) fail();
    assay::StagedFile staged(path_);
    std::ofstream copy(staged.path(), std::ios::binary);
    if (!empty) copy << file_.rdbuf();
    copy.close();
    if (!copy || file_.peek() != EOF) fail();
    staged.commit();
  }

 private:
  [[noreturn]] void fail() const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + path_.string());
  }

  std::filesystem::path path_;
  std::fstream file_;
};

}  // namespace cnn

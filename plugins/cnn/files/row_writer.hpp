#pragma once

#include "files/number_row.hpp"

#include <assay/support/staged_file.hpp>

#include <fstream>

namespace cnn {

// Writes rows of numbers to a file that appears only at commit.
class RowWriter {
 public:
  explicit RowWriter(const std::filesystem::path& path)
      : name_(path),
        staged_(path, assay::StagedFile::Copy::unnamed),
        file_(staged_.path(), std::ios::binary) {}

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
    file_.close();
    if (!file_) fail();
    staged_.commit();
  }

 private:
  [[noreturn]] void fail() const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + name_);
  }

  std::string name_;
  assay::StagedFile staged_;
  std::ofstream file_;
};

}  // namespace cnn

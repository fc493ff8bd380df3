#pragma once

#include "files/line_reader.hpp"

namespace cnn {

// A line with the number of images, then their rows. Throws with the file, line and cause.
class ImageReader {
 public:
  // The side is that of the first row, which must be in this range. Without images it is `least`.
  ImageReader(const std::filesystem::path& path, int least_side, int most_side);

  std::size_t count() const { return count_; }
  int side() const { return side_; }
  std::size_t bytes_read() const { return file_.bytes_read(); }

  // The next whole images. With the last of them, it checks that the file ends.
  template <class Real>
  void read(std::span<Real> images, int threads);

 private:
  [[noreturn]] void fail_short() const;
  std::string announced() const;

  LineReader file_;
  std::size_t count_line_ = 0;
  std::size_t count_ = 0;
  int side_;
  char delimiter_ = ',';
  std::size_t rows_read_ = 0;
};

}  // namespace cnn

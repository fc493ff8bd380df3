#pragma once

#include "files/line_reader.hpp"

namespace cnn {

// Compares scores, as they come, with a file that has a row for each image.
class ExpectedScores {
 public:
  // Two numbers agree if they differ by at most `tolerance` times the larger.
  ExpectedScores(const std::filesystem::path& path, double tolerance)
      : file_(path), tolerance_(tolerance) {}

  template <class Real>
  void compare(std::span<const Real> scores, std::size_t outputs);

  // Call it after the last scores. Throws with the line and cause of the first difference.
  void conclude();

 private:
  template <class Real>
  std::string difference(const Line& line, std::span<const Real> scores) const;

  LineReader file_;
  double tolerance_;
  std::size_t rows_ = 0;
  std::size_t fault_line_ = 0;
  std::string fault_;
};

}  // namespace cnn

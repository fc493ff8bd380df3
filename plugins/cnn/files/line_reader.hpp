#pragma once

#include <assay/support/text.hpp>

#include <span>
#include <vector>

namespace cnn {

struct Line {
  std::string_view text;  // Without blanks around it, or separators at its end.
  std::size_t number;
};

// Reads a text file of any length in bounded memory. It passes over lines that hold only blanks
// and separators, comments, and Excel's "sep=" line.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path, std::size_t block_bytes = 1 << 20);

  // Up to `most` lines, and none only at the end. They are valid until the next call.
  std::span<const Line> peek(std::size_t most);
  std::span<const Line> take(std::size_t most);

  std::size_t lines_read() const { return lines_read_; }
  std::size_t bytes_read() const { return bytes_read_; }

  [[noreturn]] void fail(std::size_t line, const std::string& cause) const;

 private:
  void read_block();

  std::filesystem::path path_;
  std::ifstream file_;
  std::string block_;
  assay::TextDecoder decoder_;
  std::vector<Line> lines_;
  std::size_t taken_ = 0;
  std::size_t lines_read_ = 0;
  std::size_t bytes_read_ = 0;
};

}  // namespace cnn

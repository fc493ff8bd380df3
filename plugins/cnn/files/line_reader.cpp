#include "files/line_reader.hpp"

#include <assay/support/csv.hpp>

namespace cnn {

LineReader::LineReader(const std::filesystem::path& path, std::size_t block_bytes)
    : path_(path), file_(path, std::ios::binary), block_(block_bytes, '\0') {
  assay::check_reading(file_, path_);
}

std::span<const Line> LineReader::peek(std::size_t most) {
  try {
    while (taken_ == lines_.size() && !file_.eof()) read_block();
  } catch (const assay::TextError& error) {
    throw assay::in_file(path_, error);
  }
  return std::span(lines_).subspan(taken_, std::min(most, lines_.size() - taken_));
}

std::span<const Line> LineReader::take(std::size_t most) {
  const std::span<const Line> lines = peek(most);
  taken_ += lines.size();
  return lines;
}

void LineReader::fail(std::size_t line, const std::string& cause) const {
  throw assay::in_file(path_, {std::max<std::size_t>(line, 1), cause});
}

void LineReader::read_block() {
  if (decoder_.bytes_held() > 1 << 28) fail(lines_read_ + 1, "this line is longer than 256 MiB");
  file_.read(block_.data(), std::ssize(block_));
  assay::check_reading(file_, path_);
  bytes_read_ += file_.gcount();
  std::string_view rest =
      decoder_.decode(std::string_view(block_).substr(0, file_.gcount()), file_.eof());
  if (lines_read_ == 0) assay::require_text(rest);
  lines_.clear();
  taken_ = 0;
  while (!rest.empty()) {
    std::string_view text = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    ++lines_read_;
    text = text.substr(0, text.find_last_not_of(" \t,;|") + 1);
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    if (!text.empty() && !assay::starts_comment(text) && text != "sep=")
      lines_.push_back({text, lines_read_});
  }
}

}  // namespace cnn

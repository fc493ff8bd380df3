#include "files/line_reader.hpp"

#include <assay/support/text.hpp>

#include <algorithm>
#include <utility>

namespace cnn {
namespace {

constexpr std::size_t longest_line = std::size_t{1} << 28;

[[noreturn]] void fail_to_read(const std::filesystem::path& path) {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot read " + path.string());
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path, std::size_t block_bytes)
    : path_(path), file_(path, std::ios::binary), block_bytes_(block_bytes) {
  if (!file_) fail_to_read(path);
}

std::span<const Line> LineReader::peek(std::size_t most) {
  while (taken_ == lines_.size() && !file_.eof()) {
    text_.erase(0, std::exchange(split_, 0));
    if (text_.size() > longest_line) fail(lines_read_ + 1, "this line is longer than 256 MiB");
    append_block();
    split_lines();
  }
  return std::span(lines_).subspan(taken_, std::min(most, lines_.size() - taken_));
}

std::span<const Line> LineReader::take(std::size_t most) {
  const std::span<const Line> lines = peek(most);
  taken_ += lines.size();
  return lines;
}

void LineReader::fail(std::size_t line, const std::string& cause) const {
  throw std::runtime_error(path_.string() + ":" + std::to_string(std::max<std::size_t>(line, 1)) +
                           ": " + cause);
}

void LineReader::append_block() {
  const std::size_t kept = text_.size();
  text_.resize(kept + block_bytes_);
  file_.read(&text_[kept], static_cast<std::streamsize>(block_bytes_));
  if (file_.bad()) fail_to_read(path_);
  text_.resize(kept + file_.gcount());
  bytes_read_ += file_.gcount();
  const bool first = encoding_ == Encoding::unknown;
  if (first) {
    const std::optional<bool> big_endian = assay::utf16_is_big_endian(text_);
    encoding_ = !big_endian   ? Encoding::bytes
                : *big_endian ? Encoding::utf16_big
                              : Encoding::utf16_little;
  }
  if (encoding_ != Encoding::bytes) {
    text_.replace(kept, block_bytes_,
                  assay::utf16_to_utf8(std::string_view(text_).substr(kept),
                                       encoding_ == Encoding::utf16_big));
  }
  while (first && text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  if (first && text_.find('\0') != std::string::npos) fail(1, "this is not text; export it as CSV");
}

void LineReader::split_lines() {
  lines_.clear();
  taken_ = 0;
  if (newline_ == '\0') {
    // Lines end in '\r' alone only if the first one does.
    const std::size_t after = text_.find_first_not_of('\r', text_.find_first_of("\r\n"));
    if (after == std::string::npos && !file_.eof()) return;
    newline_ = after != std::string::npos && text_[after] != '\n' ? '\r' : '\n';
  }
  while (split_ < text_.size()) {
    const std::size_t end = text_.find(newline_, split_);
    if (end == std::string::npos && !file_.eof()) return;
    std::string_view text = std::string_view(text_).substr(split_, end - split_);
    split_ += text.size() + 1;
    ++lines_read_;
    text = text.substr(0, text.find_last_not_of(" \t\r\n,;|") + 1);
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    if (!text.empty() && !text.starts_with("# ") && text != "#" && text != "sep=")
      lines_.push_back({text, lines_read_});
  }
}

}  // namespace cnn

// Text files as editors and spreadsheets save them.
#pragma once

#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace assay {

inline std::string trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(blank) - first + 1));
}

inline std::string lower_case(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

// The start of a user's text, for a message. It is cut between UTF-8 characters.
inline std::string excerpt(std::string_view text) {
  std::size_t length = 40;
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  return std::string(text.substr(0, length));
}

inline std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

inline void check_reading(const std::ifstream& file, const std::filesystem::path& path) {
  if (file.is_open() && !file.bad()) return;
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot read " + path.string());
}

// Stops once it has more than `limit` bytes. Throws std::system_error, naming the file.
inline std::string read_bytes(const std::filesystem::path& path, std::size_t limit = SIZE_MAX) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::string block(1 << 16, '\0');
  while (file && bytes.size() <= limit) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    bytes.append(block, 0, static_cast<std::size_t>(file.gcount()));
  }
  check_reading(file, path);
  return bytes;
}

// A fault in a file's text. The line counts from 1.
struct TextError : std::runtime_error {
  TextError(std::size_t line, const std::string& cause) : std::runtime_error(cause), line(line) {}
  std::size_t line;
};

// Gives a file's text, piece by piece, with '\n' at the end of each line. UTF-16 that has its byte
// order mark becomes UTF-8. Other bytes stay, since their digits and punctuation are ASCII.
class TextDecoder {
 public:
  // The lines that these next bytes complete; after the last bytes, all the rest. They are valid
  // until the next call.
  std::string_view decode(std::string_view bytes, bool are_last) {
    text_.erase(0, std::exchange(given_, 0));
    if (is_new_ && (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")))
      utf16_.reset(iconv_open("UTF-8", "UTF-16"));
    const std::size_t searched = text_.empty() ? 0 : text_.size() - 1;
    utf16_ ? convert(bytes, are_last) : (void)text_.append(bytes);
    while (is_new_ && text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    is_new_ = false;

    // The last line is held back with its end, which may go on in the next bytes.
    const std::string_view more = std::string_view(text_).substr(searched);
    const std::size_t end = more.substr(0, more.find_last_not_of("\r\n") + 1).find_last_of("\r\n");
    if (!are_last && end == std::string_view::npos) return {};
    given_ = are_last ? text_.size() : searched + end + 1;
    const std::string_view lines(text_.data(), given_);
    if (lines.find('\r') == std::string::npos) return lines;
    rewritten_.clear();
    for (std::string_view rest = lines; !rest.empty();) {
      const std::size_t length = std::min(rest.find('\r'), rest.size());
      rewritten_.append(rest.substr(0, length));
      rest.remove_prefix(length);
      if (!rest.empty() && !rest.starts_with("\r\n") && !rest.starts_with("\r\r\n"))
        rewritten_ += '\n';
      rest.remove_prefix(rest.empty() ? 0 : 1);
    }
    return rewritten_;
  }

  std::size_t bytes_held() const { return text_.size() - given_; }

 private:
  void convert(std::string_view bytes, bool are_last) {
    char* from = unconverted_.append(bytes).data();
    std::size_t left = unconverted_.size();
    std::size_t room = 2 * left;
    std::string converted(room, '\0');
    char* to = converted.data();
    iconv(utf16_.get(), &from, &left, &to, &room);
    if (left > (are_last ? 0 : 3)) throw TextError(1, "its UTF-16 is damaged; save it as UTF-8");
    text_.append(converted.data(), to);
    unconverted_.erase(0, unconverted_.size() - left);
  }

  bool is_new_ = true;
  std::unique_ptr<void, int (*)(iconv_t)> utf16_{nullptr, iconv_close};
  std::string unconverted_;
  // Both are used again, since fresh memory for each piece costs a third of a fast parser's time.
  std::string text_;
  std::string rewritten_;
  std::size_t given_ = 0;  // Of text_, by the last call.
};

inline std::string decode_text(std::string_view bytes) {
  return std::string(TextDecoder().decode(bytes, true));
}

}  // namespace assay

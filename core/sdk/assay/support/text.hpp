// Text files as editors and spreadsheets save them.
#pragma once

#include <cctype>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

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

// Stops once it has more than `limit` bytes. Throws std::system_error, naming the file.
inline std::string read_bytes(const std::filesystem::path& path, std::size_t limit = SIZE_MAX) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::string block(1 << 16, '\0');
  while (file && bytes.size() <= limit) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    bytes.append(block, 0, static_cast<std::size_t>(file.gcount()));
  }
  if (file.is_open() && !file.bad()) return bytes;
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot read " + path.string());
}

inline std::string utf16_to_utf8(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(leads[trailing] | code >> 6 * trailing);
    for (int part = trailing; part-- > 0;)
      text += static_cast<char>(0x80 | (code >> 6 * part & 0x3F));
  }
  return text;
}

// Nothing if the bytes do not begin like UTF-16.
inline std::optional<bool> utf16_is_big_endian(std::string_view bytes) {
  if (bytes.size() < 2) return {};
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return true;
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return false;
  return {};
}

// Converts UTF-16 to UTF-8, drops a byte order mark, and makes every line end in '\n' alone.
// Other encodings pass through: their digits and punctuation are ASCII.
inline std::string decode_text(std::string text) {
  if (const auto big_endian = utf16_is_big_endian(text)) text = utf16_to_utf8(text, *big_endian);
  while (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace assay

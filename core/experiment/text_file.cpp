#include "experiment/text_file.hpp"

#include "common/errors.hpp"
#include "common/text.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace assay::host {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{4} << 20;

std::string read_bytes(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(max_file_bytes + 1, '\0');
  if (file) file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (!file.is_open() || file.bad()) {
    fail<UsageError>("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  if (bytes.starts_with("\x89HDF")) {
    fail<UsageError>("{0} is a result file, not an experiment; try: runner show {0}",
                     path.string());
  }
  if (bytes.size() > max_file_bytes) {
    fail<UsageError>("{} is larger than {} MiB, the limit for an experiment file", path.string(),
                     max_file_bytes >> 20);
  }
  return bytes;
}

std::string from_utf16(const std::string& bytes, bool big_endian) {
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    units.push_back(static_cast<char16_t>(big_endian ? first << 8 | second : second << 8 | first));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path) {
  std::string text = read_bytes(path);
  if (text.size() >= 2) {
    const bool big_endian = text.starts_with("\xFE\xFF") || text[0] == '\0';
    if (big_endian || text.starts_with("\xFF\xFE") || text[1] == '\0') {
      text = from_utf16(text, big_endian);
    }
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  boost::replace_all(text, "\r\n", "\n");
  std::replace(text.begin(), text.end(), '\r', '\n');

  int number = 0;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    const std::string valid = valid_utf8(line);
    if (valid == line) continue;
    const auto bad = std::mismatch(valid.begin(), valid.end(), line.begin()).second;
    fail<UsageError>("{}:{}:{}: this is not UTF-8 text; save the file as UTF-8", path.string(),
                     number, bad - line.begin() + 1);
  }
  return text;
}

}  // namespace assay::host

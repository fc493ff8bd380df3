#include "experiment/yaml.hpp"

#include "common/errors.hpp"
#include "common/text.hpp"

namespace assay::host {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{4} << 20;

std::string read_checked_bytes(const fs::path& path) {
  std::string bytes;
  try {
    bytes = read_bytes(path, max_file_bytes);
  } catch (const std::system_error& error) {
    throw UsageError(error.what());
  }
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

}  // namespace

std::string read_text_file(const fs::path& path) {
  std::string text;
  try {
    text = decode_text(read_checked_bytes(path));
  } catch (const TextError& error) {
    fail<UsageError>("{}: {}", path.string(), error.what());
  }
  if (contains(text.substr(0, 2), '\0')) {
    fail<UsageError>("{} is not text, or is UTF-16 without a byte order mark; save it as UTF-8",
                     path.string());
  }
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

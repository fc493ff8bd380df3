#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace assay::host {

std::string text_checksum(std::string_view text);
std::string file_checksum(const std::string& path);

// It differs once the file has been written or replaced. All zero if there is none.
using FileStamp = std::array<std::int64_t, 4>;
FileStamp stamp_of(const std::string& path);

// A file's checksum, and a cheap way to learn that it no longer holds.
class WatchedFile {
 public:
  // Throws std::runtime_error if it cannot be read.
  explicit WatchedFile(std::string path);

  const std::string& path() const { return path_; }
  const std::string& checksum() const { return checksum_; }
  // These read the file again only if it has been touched. One that is gone has changed.
  bool has_changed() { return latest_checksum() != checksum_; }
  const std::string& latest_checksum();

 private:
  std::string path_;
  FileStamp last_seen_;
  std::string checksum_;
  std::string latest_checksum_;
};

}  // namespace assay::host

#include "schedule/watched_file.hpp"

#include "common/checksum.hpp"

#include <sys/stat.h>

#include <stdexcept>
#include <utility>

namespace assay::host {

WatchedFile::WatchedFile(std::string path)
    : path_(std::move(path)),
      last_seen_(stamp()),
      checksum_(file_checksum(path_)),
      latest_checksum_(checksum_) {}

const std::string& WatchedFile::latest_checksum() {
  const Stamp now = stamp();
  if (std::exchange(last_seen_, now) == now) return latest_checksum_;
  try {
    latest_checksum_ = file_checksum(path_);
  } catch (const std::runtime_error&) {
    latest_checksum_ = "unreadable";
  }
  return latest_checksum_;
}

WatchedFile::Stamp WatchedFile::stamp() const {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

}  // namespace assay::host

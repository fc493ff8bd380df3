#include "schedule/watched_file.hpp"

#include "common/checksum.hpp"

#include <sys/stat.h>

#include <stdexcept>
#include <utility>

namespace assay::host {

WatchedFile::WatchedFile(std::string path)
    : path_(std::move(path)), last_seen_(stamp()), checksum_(file_checksum(path_)) {}

bool WatchedFile::has_changed() {
  const Stamp now = stamp();
  if (std::exchange(last_seen_, now) == now) return has_changed_;
  try {
    has_changed_ = file_checksum(path_) != checksum_;
  } catch (const std::runtime_error&) {
    has_changed_ = true;
  }
  return has_changed_;
}

WatchedFile::Stamp WatchedFile::stamp() const {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

}  // namespace assay::host

#include "common/checksum.hpp"

#include "common/errors.hpp"

#include <sys/stat.h>
#include <boost/crc.hpp>

#include <cstring>
#include <fstream>

namespace assay::host {
namespace {

using Crc64 = boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true>;

std::string labelled(const Crc64& crc) {
  return fmt::format("crc64:{:016x}", crc.checksum());
}

}  // namespace

std::string text_checksum(std::string_view text) {
  Crc64 crc;
  crc.process_bytes(text.data(), text.size());
  return labelled(crc);
}

std::string file_checksum(const std::string& path) {
  Crc64 crc;
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0)
    crc.process_bytes(block.data(), static_cast<std::size_t>(file.gcount()));
  if (!file.eof()) fail("cannot read {}: {}", path, std::strerror(errno));
  return labelled(crc);
}

WatchedFile::WatchedFile(std::string path)
    : path_(std::move(path)),
      last_seen_(stamp_of(path_)),
      checksum_(file_checksum(path_)),
      latest_checksum_(checksum_) {}

const std::string& WatchedFile::latest_checksum() {
  const FileStamp now = stamp_of(path_);
  if (std::exchange(last_seen_, now) == now) return latest_checksum_;
  try {
    latest_checksum_ = file_checksum(path_);
  } catch (const std::runtime_error&) {
    latest_checksum_ = "unreadable";
  }
  return latest_checksum_;
}

FileStamp stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

}  // namespace assay::host

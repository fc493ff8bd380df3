#include "common/checksum.hpp"

#include "common/errors.hpp"

#include <lzma.h>
#include <sys/stat.h>

#include <cstring>
#include <fstream>

namespace assay::host {
namespace {

std::uint64_t add_bytes(std::uint64_t crc, std::string_view bytes) {
  return lzma_crc64(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), crc);
}

std::string labelled(std::uint64_t crc) {
  return fmt::format("crc64:{:016x}", crc);
}

}  // namespace

std::string text_checksum(std::string_view text) {
  return labelled(add_bytes(0, text));
}

std::string file_checksum(const std::string& path) {
  std::uint64_t crc = 0;
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0)
    crc = add_bytes(crc, {block.data(), static_cast<std::size_t>(file.gcount())});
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

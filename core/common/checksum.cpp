#include "common/checksum.hpp"

#include "common/errors.hpp"

#include <boost/crc.hpp>

#include <array>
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
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    crc.process_bytes(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof()) fail("cannot read {}: {}", path, std::strerror(errno));
  return labelled(crc);
}

}  // namespace assay::host

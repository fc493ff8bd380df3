// CRC-64/XZ, as "crc64:" and sixteen hexadecimal digits.
#pragma once

#include <string>
#include <string_view>

namespace assay::host {

std::string text_checksum(std::string_view text);
std::string file_checksum(const std::string& path);

}  // namespace assay::host

#pragma once

#include <cstdint>
#include <filesystem>

namespace xgrid {

// The bytes that a file in one of the classic netCDF formats must have to hold what its header
// describes; 0 for any other file. The netCDF library reads zeros past the end without a word.
std::uint64_t classic_length(const std::filesystem::path& path);

}  // namespace xgrid

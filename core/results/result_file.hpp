// The HDF5 format. Both functions throw with the cause.
#pragma once

#include "results/table.hpp"

#include <filesystem>
#include <vector>

namespace assay::host {

inline constexpr const char* format_name = "assay-results";
inline constexpr std::int64_t format_version = 1;

void write_results(const std::filesystem::path& path, const Results& results,
                   const std::vector<CaseOutput>& outputs);

Results read_results(const std::filesystem::path& path);

}  // namespace assay::host

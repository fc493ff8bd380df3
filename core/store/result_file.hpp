// The HDF5 format. All of these throw with the cause.
#pragma once

#include "store/outputs.hpp"
#include "store/table.hpp"

namespace assay::host {

inline constexpr const char* format_name = "assay-results";
inline constexpr std::int64_t format_version = 1;

void write_results(const fs::path& path, const Results& results, const Outputs& outputs);

// Says which columns of /cases and /samples to read. Without one, all are, and /kernels.
using ColumnFilter = std::function<bool(const std::string& name, const std::string& role)>;

Results read_results(const fs::path& path, const ColumnFilter& is_wanted = nullptr);

// Those of "/", without reading the tables.
Attributes read_file_attributes(const fs::path& path);

}  // namespace assay::host

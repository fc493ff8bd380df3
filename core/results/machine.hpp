#pragma once

#include "common/case.hpp"
#include "results/table.hpp"

namespace assay::host {

// /machines: this machine and this runner, in a row for each of the libraries. Its bandwidths are
// NaN until they are measured.
Table describe_machine(const std::vector<LibraryInfo>& libraries, const Names& checksums,
                       const Names& builds, const GpuInfo& gpu, int ordinal = 0);

inline std::string bandwidth_column(bool on_gpu, bool is_lower_bound = false) {
  return fmt::format("{}{}_bytes_per_s", is_lower_bound ? "least_" : "", on_gpu ? "gpu" : "memory");
}

}  // namespace assay::host

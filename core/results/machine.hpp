#pragma once

#include "common/case.hpp"
#include "results/table.hpp"

namespace assay::host {

// /machines: this machine and this runner, in a row for each of the libraries. Its bandwidths are
// NaN until they are measured.
Table describe_machine(const std::vector<LibraryInfo>& libraries, const Names& checksums,
                       const GpuInfo& gpu, int ordinal = 0);

inline const char* bandwidth_column(bool on_gpu) {
  return on_gpu ? "gpu_bytes_per_s" : "memory_bytes_per_s";
}

}  // namespace assay::host

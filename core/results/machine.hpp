#pragma once

#include "common/case.hpp"
#include "results/table.hpp"

#include <optional>

namespace assay::host {

// What this machine's memory can move, in B/s. Unset until measured; NaN if that failed.
struct Bandwidth {
  std::optional<double> host;
  std::optional<double> gpu;
};

// /machines: this machine and this runner, in a row for each of the libraries.
Table describe_machine(const std::vector<LibraryInfo>& libraries, const GpuInfo& gpu);

void add_bandwidth(Table& machines, const Bandwidth& bandwidth);

}  // namespace assay::host

#pragma once

#include "protocol/messages.hpp"
#include "store/table.hpp"

namespace assay::host {

// /machines: this machine and this runner, in a row for each of the libraries. Its bandwidths are
// NaN until they are measured.
Table describe_machine(const std::vector<LibraryInfo>& libraries, const Names& checksums,
                       const Names& builds, const GpuInfo& gpu, int ordinal = 0);

}  // namespace assay::host

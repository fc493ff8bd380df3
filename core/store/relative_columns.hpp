#pragma once

#include "store/table.hpp"

namespace assay::host {

// `speedup` and `run_bandwidth_share`, which set a case against another, or against its machine.
void fill_relative_columns(Results& results);

}  // namespace assay::host

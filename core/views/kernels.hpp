#pragma once

#include "views/view.hpp"

namespace assay::host {

// A line for each row of /kernels.
View kernels_of(const Results& results);

}  // namespace assay::host

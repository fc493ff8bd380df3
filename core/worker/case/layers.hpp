#pragma once

#include "protocol/layer.hpp"

#include <assay/abi.h>

namespace assay::host {

// Throws Error if the layer is not as the ABI says.
Layer copy_layer(const assay_layer& given, std::int64_t most_points);

}  // namespace assay::host

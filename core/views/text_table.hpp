#pragma once

#include "common/text.hpp"

#include <string>
#include <vector>

namespace assay::host {

// Lines of aligned columns. `alignment` has an 'l' or 'r' for each; the rest are aligned left.
std::string align_columns(const std::vector<Names>& rows, std::string_view alignment = "",
                          std::string_view indent = "");

}  // namespace assay::host

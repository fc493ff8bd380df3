#pragma once

#include "results/table.hpp"

#include <string>

namespace assay::host {

// What stands under the table: each message and warning once, with the cases that it applies to.
std::string format_remarks(const Results& results);

}  // namespace assay::host

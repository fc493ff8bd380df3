#pragma once

#include <assay/case.hpp>

namespace xgrid {

// The time, and a command that does what the case does. Folders are left out, since outputs are
// passed on to others.
std::string history_line(const assay::Case& c);

}  // namespace xgrid

#pragma once

#include "results/table.hpp"

#include <string>

namespace assay::host {

// A result file for people: what ran where, a row per case, and each message once.
std::string format_summary(const Results& results);

}  // namespace assay::host

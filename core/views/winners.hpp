#pragma once

#include "store/table.hpp"

namespace assay::host {

// For each search, some lines on its winner: what it is, its margin, and its speed-up.
Names winners_of(const Results& results);

}  // namespace assay::host

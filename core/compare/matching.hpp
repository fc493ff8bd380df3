// Finds each case of one result file in another.
#pragma once

#include "store/table.hpp"

namespace assay::host {

struct Match {
  std::optional<std::size_t> old_row;
  std::optional<std::size_t> new_row;
};

// Every new row in order, then the old rows that are left. No row is used twice.
std::vector<Match> match_cases(const Table& old_cases, const Table& new_cases);

// Of the plugin, the variant and the settings that both have, those that are not all one value.
Names telling_columns(const Table& old_cases, const Table& new_cases);

}  // namespace assay::host

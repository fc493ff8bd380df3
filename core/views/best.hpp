// What `show --best` prints.
#pragma once

#include "compare/ranking.hpp"
#include "views/sheet.hpp"
#include "views/view.hpp"

namespace assay::host {

// Both refer to their arguments.
View view_of(const Results& results, const Ranking& ranking);
Sheet sheet_of(const Results& results, const Ranking& ranking);

}  // namespace assay::host

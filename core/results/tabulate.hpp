// From finished cases to the tables of a result file.
#pragma once

#include "results/record.hpp"
#include "results/table.hpp"

#include <span>

namespace assay::host {

using Records = std::span<const Record>;

// Its relative columns are NaN, and its machines are the plugin's libraries.
Table tabulate_cases(const PluginInfo& plugin, Records records, bool cold_cache);
Table tabulate_samples(Records records);

}  // namespace assay::host

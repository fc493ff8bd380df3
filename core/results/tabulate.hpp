// From finished cases to the tables of a result file.
#pragma once

#include "results/machine.hpp"
#include "results/record.hpp"
#include "results/table.hpp"

#include <vector>

namespace assay::host {

Table tabulate_cases(const PluginInfo& plugin, const std::vector<Record>& records,
                     const std::string& baseline, bool cold_cache, const Bandwidth& bandwidth = {});
Table tabulate_samples(const std::vector<Record>& records);
std::vector<CaseOutput> saved_outputs(const std::vector<Record>& records);

}  // namespace assay::host

// From finished cases to the tables of a result file.
#pragma once

#include "common/case.hpp"
#include "results/table.hpp"

#include <vector>

namespace assay::host {

struct Record {
  Case requested;
  Outcome outcome;
};

Table tabulate_cases(const PluginInfo& plugin, const std::vector<Record>& records,
                     const std::string& baseline, bool cold_cache);
Table tabulate_samples(const std::vector<Record>& records);
std::vector<CaseOutput> saved_outputs(const std::vector<Record>& records);

}  // namespace assay::host

#pragma once

#include "experiment/experiment.hpp"
#include "store/table.hpp"

namespace assay::host {

// Throws UsageError if the file is there, and is not one of winners.
void require_replaceable(const std::string& path);

// Writes the files of `tune.write`, and returns their paths; none if there is no winner.
Names write_winners(const Experiment& experiment, const Results& results);

}  // namespace assay::host

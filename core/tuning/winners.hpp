#pragma once

#include "experiment/experiment.hpp"
#include "store/table.hpp"

namespace assay::host {

// Writes the files of `tune.write`, and returns their paths; none if there is no winner.
Names write_winners(const Experiment& experiment, const Results& results);

}  // namespace assay::host

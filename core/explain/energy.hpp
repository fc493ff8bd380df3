#pragma once

#include "explain/passes.hpp"

namespace assay::host {

// Gives the joules used so far. It may be slow, and move only now and then.
using Meter = std::function<double()>;

// Of all the processors that have a folder in there. Throws Unavailable.
Meter cpu_meter(const fs::path& powercap);

struct Energy {
  double joules;
  double error;  // That reaches to the ends of a 95% interval.
  double watts;
};

// Of one run. Throws Unavailable.
Energy energy_of_a_run(Subject& subject, const Meter& meter);

}  // namespace assay::host

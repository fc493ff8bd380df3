#pragma once

#include "worker/case/live_case.hpp"

namespace assay::host {

// What measure_case reports, itself or through the probes, with no values yet.
NamedValues measured_values();

// Takes one case from setup, through its checked runs and samples, to its outcome.
Outcome measure_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

}  // namespace assay::host

#pragma once

#include "worker/live_case.hpp"

namespace assay::host {

// Takes one case from setup, through its checked runs and samples, to its outcome.
Outcome run_trial(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

}  // namespace assay::host

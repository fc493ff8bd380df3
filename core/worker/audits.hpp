// Tests of the plugin itself, for a case that is known to be `ok`. Each outcome is `ok` if the
// plugin passes, and has no measurement.
#pragma once

#include "worker/live_case.hpp"

namespace assay::host {

// Does all the steps of a checked run but `run`. One of them must then fail.
Outcome verify_without_run(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

// Repeats the whole case. Caches and thread pools soon stop growing; a leak never does.
Outcome find_leaks(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

}  // namespace assay::host

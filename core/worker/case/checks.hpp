// Tests of the plugin itself, for a case that is known to be `ok`. Each outcome is `ok` if the
// plugin passes, and has no measurement.
#pragma once

#include "worker/case/live_case.hpp"

namespace assay::host {

// Verify must refuse poison, and also what reset and collect make of it. If it accepts the latter,
// or there is nothing to write, the outcome is `skipped`: a sort of one element needs no run.
Outcome verify_without_run(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

// Repeats the whole case. Caches and thread pools soon stop growing; a leak never does.
Outcome find_leaks(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

}  // namespace assay::host

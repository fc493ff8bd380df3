#pragma once

#include "worker/case/live_case.hpp"

namespace assay::host {

// What measure_case reports, itself or through the probes, with no values yet.
NamedValues measured_values(bool with_cuda_kernel = false);

// Takes one case from setup, through its checked runs and samples, to its outcome.
Outcome measure_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);
// `kept` carries a workload from one candidate of a search to the next.
Outcome measure_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks,
                     std::unique_ptr<LiveCase>& kept);

// For a case that has been timed.
Outcome probe_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

// For the studio.
Outcome show_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

// Tests of the plugin itself, for a case that is known to be `ok`. Each outcome is `ok` if the
// plugin passes, and has no measurement.
// Verify must refuse poison, and also what reset and collect make of it. If it accepts the latter,
// or there is nothing to write, the outcome is `skipped`: a sort of one element needs no run.
Outcome verify_without_run(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

// Repeats the whole case. Caches and thread pools soon stop growing; a leak never does.
Outcome find_leaks(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

}  // namespace assay::host

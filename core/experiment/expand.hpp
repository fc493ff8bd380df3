// From an experiment to its cases, without those that the rules of `exclude` remove.
#pragma once

#include "experiment/experiment.hpp"

namespace assay::host {

// A case's values once the plugin's resolve has had them.
using Resolver = std::function<std::vector<Value>(const PluginInfo&, const Case&)>;

// Fills in Exclusion::as_written. Without that, taking 8 out of [0, 8] could take the 0 as well,
// where the plugin makes 8 of it.
void note_picked_settings(Experiment& experiment);

// The rules that the case's given values do not contradict. Without conditions, one matches.
std::vector<OpenRule> open_rules(const Experiment& experiment, const Case& current);

// As far as can be told without setup. Without `resolve`, only the given values count.
bool is_excluded(const Experiment& experiment, const Case& current, const Resolver& resolve);

// The cases in running order: `cases` entries change slowest, then the axes as written, and the
// variant fastest. Never empty. Throws UsageError.
std::vector<Case> expand(const Experiment& experiment, const Resolver& resolve = {});

// What an experiment with `tune` searches from: a case for each combination of the other settings,
// and each variant or baseline. The tuned parameters are at their defaults. Throws UsageError.
std::vector<Case> expand_untuned(const Experiment& experiment, const Resolver& resolve = {});

}  // namespace assay::host

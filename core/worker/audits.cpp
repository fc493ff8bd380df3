#include "worker/audits.hpp"

#include "worker/trial.hpp"
#include "worker/usage.hpp"

#include <fmt/core.h>

#include <bitset>
#include <utility>

namespace assay::host {
namespace {

bool accepts_poison(LiveCase& live, bool without_nan) {
  live.arrays().poison_outputs(without_nan);
  try {
    live.reset();
    live.collect();
    live.arrays().check_outputs_for_nan();
    live.verify();
  } catch (const Failure&) {
    if (live.gpu() != nullptr) live.gpu()->synchronize();  // A GPU fault is not a refusal.
    return false;
  }
  return true;
}

}  // namespace

Outcome verify_without_run(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  LiveCase live(plugin, request, hooks);
  return live.conduct([&](Outcome&) {
    if (live.arrays().outputs_are_empty()) return;
    live.begin("the check that leaves out run");
    // The host's own test for NaN would cover for a verify that looks at nothing.
    for (const bool without_nan : {false, true}) {
      int accepted = 0;
      // The right answer may equal one of the two patterns.
      while (accepted < 2 && accepts_poison(live, without_nan)) ++accepted;
      if (accepted == 2) {
        throw Wrong(
            "verify passed although run was left out: it must test all that run "
            "produces, and reset and collect must not do run's work");
      }
    }
  });
}

Outcome find_leaks(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  constexpr int most_repeats = 8;
  std::bitset<resources.size()> growing;
  growing.set();
  Usage now = read_usage();
  Usage before{};
  for (int repeat = 0; repeat < most_repeats && growing.any(); ++repeat) {
    if (Outcome outcome = run_trial(plugin, request, hooks); outcome.status != Status::ok) {
      outcome.message = "when the case is repeated: " + outcome.message;
      return outcome;
    }
    before = std::exchange(now, read_usage());
    for (std::size_t kind = 0; kind < resources.size(); ++kind) {
      if (now[kind] <= before[kind]) growing.reset(kind);
    }
  }
  Outcome outcome;
  if (growing.none()) return outcome;
  Names leaks;
  for (std::size_t kind = 0; kind < resources.size(); ++kind) {
    if (growing[kind])
      leaks.push_back(fmt::format("{} {}", now[kind] - before[kind], resources[kind]));
  }
  outcome.status = Status::error;
  outcome.message = "each repeat of the case leaks " + join(leaks, " and ");
  if (find_named(plugin.info.variants, request.current.variant)->on_gpu()) {
    outcome.message += ", which may be a CUDA allocation, stream or event";
  }
  return outcome;
}

}  // namespace assay::host

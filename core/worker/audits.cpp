#include "worker/audits.hpp"

#include "worker/trial.hpp"
#include "worker/usage.hpp"

#include <fmt/format.h>

#include <bitset>
#include <utility>

namespace assay::host {
namespace {

// `between` runs after the outputs are poisoned, and before they are verified.
bool accepts(LiveCase& live, Poisoning how, const std::function<void()>& between) {
  // The right answer may equal one of the two patterns.
  for (int pattern = 0; pattern < 2; ++pattern) {
    live.arrays().poison_outputs(how);
    try {
      between();
      live.arrays().check_outputs_for_nan();
      live.verify();
    } catch (const Failure&) {
      if (live.gpu() != nullptr) live.gpu()->synchronize();  // A GPU fault is not a refusal.
      return false;
    }
  }
  return true;
}

}  // namespace

Outcome verify_without_run(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  LiveCase live(plugin, request, hooks);
  return live.conduct([&](Outcome&) {
    if (live.arrays().outputs_are_empty()) throw Skipped("its outputs are empty");
    live.begin("the check that leaves out run");
    // The host's own test for NaN would cover for a verify that looks at nothing.
    for (const bool without_nan : {false, true}) {
      if (accepts(live, {without_nan, true}, [&] { live.arrays().download_outputs(); })) {
        throw Wrong("verify passed although run was left out, and the outputs held only poison");
      }
    }
    const auto all_but_run = [&] {
      live.arrays().restore_in_place();
      live.reset();
      live.collect();
      if (!live.arrays().all_have_room()) throw Wrong("only run could fill them");
      live.arrays().download_outputs();
    };
    if (accepts(live, {}, all_but_run)) {
      throw Skipped("setup, reset or collect gives the answer");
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

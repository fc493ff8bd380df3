// A case that is run for its pictures, and gives no times.
#include "worker/case/measure.hpp"
#include "worker/proof/prover.hpp"

namespace assay::host {
namespace {

// A wrong answer is drawn too, since the picture often shows what went wrong.
void show_still(LiveCase& live, const Hooks& hooks, std::int64_t most_points) {
  try {
    for (Prover prover(live); !prover.prove({});) live.begin({Stage::first_run});
  } catch (const Failure& failure) {
    if (failure.status() != ASSAY_WRONG) throw;
    const Position at = live.position();
    try {
      live.arrays().download_outputs();
      hooks.await_turn({.layers = live.show(most_points)});
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the verdict matters more.
    }
    live.blame(at);
    throw failure;
  }
  hooks.await_turn({.layers = live.show(most_points)});
}

// The outputs that are carried, under the names of their inputs.
std::vector<SavedArray> state_of(const Arrays& arrays, const PluginInfo& plugin) {
  std::vector<SavedArray> state;
  for (const auto& [output, input] : plugin.studio.carried) {
    state.push_back(std::move(arrays.copy_out({output}).at(0)));
    state.back().name = input;
  }
  return state;
}

// Each answer becomes the next input. Returns the last state.
std::vector<SavedArray> show_motion(LiveCase& live, const PluginInfo& plugin, const Hooks& hooks,
                                    Turn turn) {
  Arrays& arrays = live.arrays();
  const bool needs_collect = std::ranges::any_of(arrays.due(ASSAY_OUTPUT), [](const Array* output) {
    return output->is_timed() && !output->has(ASSAY_RUN_ONLY);
  });
  while (turn.action == Turn::Action::sample) {
    const Stopwatch watch;
    live.begin({Stage::frame});
    live.reset();
    live.after_run(live.run_untimed(true));
    if (needs_collect) live.collect();
    if (!arrays.all_have_room()) throw Error("an output cannot grow from one frame to the next");
    arrays.download_outputs();
    Waiting frame{.layers = live.show(turn.most_points)};
    for (const auto& [output, input] : plugin.studio.carried) arrays.carry(output, input);
    constexpr double slow_s = 0.15;
    if (watch.seconds() > slow_s) frame.state = state_of(arrays, plugin);
    turn = hooks.await_turn(std::move(frame));
  }
  return state_of(arrays, plugin);
}

}  // namespace

Outcome show_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  LiveCase live(plugin, request, hooks);
  return live.conduct([&](Outcome& outcome) {
    live.begin({Stage::first_run});
    const Turn turn = hooks.await_turn({.parameters = live.services().parameters()});
    if (turn.action != Turn::Action::sample) return;
    if (plugin.info.studio.carried.empty())
      show_still(live, hooks, turn.most_points);
    else
      outcome.measurement.saved = show_motion(live, plugin.info, hooks, turn);
  });
}

}  // namespace assay::host

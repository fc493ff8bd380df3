// A case, set up once more for the probes.
#include "explain/explain.hpp"
#include "worker/case/measure.hpp"
#include "worker/conditions/bandwidth.hpp"
#include "worker/proof/prover.hpp"

namespace assay::host {
namespace {

class LiveSubject final : public Subject {
 public:
  explicit LiveSubject(LiveCase& live) : live_(live), prover_(live), gated_(live.variant().gated) {
    const auto nothing = [] {};
    watch(nothing, nothing, false);  // Outputs get their room, and lazy variants start.
  }

  bool on_gpu() const override { return live_.gpu() != nullptr; }

  void announce(Stage stage) override { live_.begin({stage_ = stage}); }

  void watch(const Call& begin, const Call& end, bool as_timed) override {
    for (;;) {
      live_.begin({stage_});
      const auto timing =
          prover_.prove({.gated = gated_ && as_timed, .before = begin, .after = end});
      if (timing && !timing->gate_jammed) return;
      if (timing) gated_ = false;
    }
  }

  void repeat(bool with_run) override {
    live_.arrays().restore_in_place();
    live_.reset();
    const Timing timing = live_.run_untimed(with_run);
    if (with_run) live_.after_run(timing);
  }

  double time_again() override {
    live_.arrays().restore_in_place();
    live_.reset();
    const Timing timing = live_.run({.gated = gated_});
    live_.after_run(timing);
    if (!timing.gate_jammed) return timing.seconds;
    gated_ = false;
    return time_again();
  }

  void enqueue_marker() override { live_.gpu()->enqueue_marker(); }
  double gpu_joules() override { return live_.gpu()->joules(); }

  std::vector<pid_t> threads() const override {
    std::vector<pid_t> all = other_threads();
    all.push_back(this_thread_id());
    return all;
  }
  int cores() const override { return cores_within_quota(); }
  bool is_under_a_profiler() const override { return under_a_profiler(); }

 private:
  LiveCase& live_;
  Prover prover_;
  bool gated_;
  Stage stage_ = Stage::before_probes;
};

std::size_t lasting_cache_bytes(const Gpu* gpu, const Measure& measure) {
  if (gpu == nullptr) return last_cache_bytes();
  return measure.cold_cache ? 0 : gpu->info().cache_bytes;
}

}  // namespace

Outcome probe_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  LiveCase live(plugin, request, hooks);
  const HostWatch host(request.paths, request.measure, live.variant().on_gpu(),
                       live.declared_threads());
  Outcome outcome = live.conduct([&](Outcome& made) {
    LiveSubject subject(live);
    RunCase asked = request;
    asked.timed.cache_bytes = static_cast<double>(lasting_cache_bytes(live.gpu(), request.measure));
    made.measurement = explain(subject, asked);
  });
  // CUPTI stays attached, and would slow the launches of later cases.
  outcome.spends_worker |= live.gpu() != nullptr && request.measure.probes != Names{"energy"};
  return outcome;
}

}  // namespace assay::host

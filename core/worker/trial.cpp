#include "worker/trial.hpp"

#include "common/statistics.hpp"
#include "common/units.hpp"
#include "worker/card_watch.hpp"
#include "worker/stopping_rule.hpp"

#include <algorithm>
#include <cmath>

namespace assay::host {
namespace {

// The longer the host has waited, as for its turn on a shared GPU, the longer it then takes to find
// the device idle. On an H200 the median grows from under 1 µs to 12 µs after 12 ms.
double stray_beyond_waiting_s(const Lap& lap) {
  return lap.stray_s - std::clamp(0.01 * (lap.waited_s - lap.seconds), 0.0, 20e-6);
}

class Trial {
 public:
  Trial(LiveCase& live, const RunCase& request, const Hooks& hooks)
      : live_(live),
        request_(request),
        hooks_(hooks),
        takes_turns_(request.purpose == Purpose::take_turns),
        gated_(live.variant().gated),
        card_(live.gpu()) {}

  void conduct(Outcome& outcome) {
    const Lap first = checked_run("the first run", !request_.measure.once);
    // The other build's memory, which may be allocated from here on, is not this case's.
    if (takes_turns_) live_.peak().stop();
    if (request_.measure.once) {
      record(first);
      measurement_.stopped_by = "once";
    } else {
      sample(first.seconds);
      checked_run("the run after sampling");
    }
    check_for_stray_work();
    if (request_.measure.once) run_further_chunks();
    finish();
    outcome.measurement = std::move(measurement_);
    outcome.message = join(remarks_, "; ");
  }

 private:
  Lap timed_run(bool gated = false) {
    Lap lap = live_.timed_run(gated);
    if (live_.gpu() != nullptr && !gated) strays_s_.push_back(stray_beyond_waiting_s(lap));
    return lap;
  }

  // Watching memory may slow the run, so it is only for one whose time is not kept.
  Lap checked_run(const std::string& name, bool watches_memory = false) {
    live_.begin(name);
    live_.arrays().poison_outputs();
    Lap lap;
    {
      const auto watch = watches_memory ? live_.peak().watch() : std::jthread();
      lap = timed_run();
    }
    measurement_.download_s = live_.collect();
    live_.peak().look();
    live_.begin("the check of " + name);
    live_.arrays().check_outputs_for_nan();
    live_.verify();
    return lap;
  }

  void run_further_chunks() {
    for (int chunk = 2;; ++chunk) {
      const std::string name = "chunk " + std::to_string(chunk);
      live_.begin("the loading of " + name);
      if (!live_.next_chunk()) return;
      const double downloads_before_s = measurement_.download_s;
      add_to_sample(checked_run(name));
      measurement_.download_s += downloads_before_s;
    }
  }

  void finish() {
    measurement_.upload_s = live_.upload_s();
    if (request_.writes_files) {
      live_.write_files(
          {summarize(measurement_.times_s).median, measurement_.upload_s, measurement_.download_s});
    }
    const Work work = live_.services().work();
    measurement_.items = work.items;
    measurement_.bytes = work.bytes;
    measurement_.operations = work.operations;
    measurement_.peak_host_bytes = PeakMemory::host_bytes();
    measurement_.peak_device_bytes = live_.peak().device_bytes();
    measurement_.saved = live_.arrays().copy_out(request_.save);
    for (const std::string& name : request_.save) {
      if (find_named(measurement_.saved, name) != nullptr) continue;
      remarks_.push_back("this case has no " + name + " to save");
    }
  }

  void sample(double first_run_s) {
    live_.begin(sampling_stage);
    const double run_s = warm_up(first_run_s);
    if (takes_turns_) sample_in_turns(run_s);
    if (measurement_.stopped_by.empty()) sample_alone();
    measurement_.card = card_.finish(takes_turns_ ? 2 : 1);
  }

  // Caches and clocks have cooled during verify, which matters only to a short run.
  // Returns the time of the latest run.
  double warm_up(double run_s) {
    constexpr int most_runs = 3;
    constexpr double enough_s = 0.1;
    double spent_s = run_s;
    for (int run = 0; run < most_runs && spent_s < enough_s; ++run) {
      run_s = timed_run().seconds;
      spent_s += run_s;
    }
    return run_s;
  }

  void sample_alone() {
    StoppingRule rule(request_.measure);
    const Stopwatch watch;
    const char* reason = nullptr;
    while (reason == nullptr) {
      take_sample();
      reason = rule.reason_to_stop(measurement_.times_s, watch.seconds());
    }
    measurement_.stopped_by = reason;
  }

  void sample_in_turns(double run_s) {
    using enum Turn::Action;
    Turn turn = hooks_.await_turn({run_s});
    while (turn.action != stop && turn.action != go_on_alone) {
      if (turn.action == rehearse_and_sample) timed_run();
      take_sample();
      turn = hooks_.await_turn({measurement_.times_s.back()});
    }
    measurement_.stopped_by = turn.stopped_by;
  }

  void take_sample() {
    live_.services().set_sampling(true);
    live_.set_sample(measurement_.times_s.size() + 1);  // Warming up has rehearsed number 0.
    const Lap lap = timed_run(gated_);
    live_.services().set_sampling(false);
    if (lap.gate_jammed) {
      gated_ = false;
      remarks_.emplace_back(
          "timed without the gate, since run waited for the GPU: remove .gated()");
      measurement_.times_s.clear();
      measurement_.phases.clear();
      take_sample();
      return;
    }
    record(lap);
    card_.glance();
  }

  void record(const Lap& lap) {
    measurement_.times_s.push_back(0);
    add_to_sample(lap);
  }

  void add_to_sample(const Lap& lap) {
    const Services& services = live_.services();
    measurement_.times_s.back() += lap.seconds;
    std::vector<Phase>& phases = measurement_.phases;
    const Names& names = services.phase_names();
    while (phases.size() < names.size()) phases.push_back({names[phases.size()], {}});
    for (Phase& phase : phases) phase.times_s.resize(measurement_.times_s.size(), not_a_number);
    const auto add = [&](std::size_t phase, double seconds) {
      double& total = phases[phase].times_s.back();
      total = (std::isnan(total) ? 0 : total) + seconds;
    };
    for (std::size_t mark = 0; mark < lap.marks_s.size(); ++mark) {
      const double end = mark + 1 < lap.marks_s.size() ? lap.marks_s[mark + 1] : lap.seconds;
      add(services.phases_begun()[mark], end - lap.marks_s[mark]);
    }
    for (const auto& [phase, seconds] : services.phase_reports()) add(phase, seconds);
  }

  // Work that outlasts the timer ran on a stream that the events cannot see. A busy host can make
  // any one run look like that, so the verdict goes by the median of several.
  void check_for_stray_work() {
    if (live_.gpu() == nullptr) return;
    constexpr std::size_t enough_runs = 7;
    const double timed_s = summarize(measurement_.times_s).median;
    const auto stray_s = [&] { return summarize(strays_s_).median; };
    const auto suspect = [&] { return stray_s() > 10e-6 + 0.01 * timed_s; };
    while (suspect() && strays_s_.size() < enough_runs) checked_run("a repeated run");
    if (!suspect()) return;
    live_.blame(sampling_stage);
    throw Error("the GPU was busy for ", format_time(stray_s()), " after the ",
                format_time(timed_s),
                " that were timed: launch on Case::stream(), or make it wait for your other "
                "streams with cudaStreamWaitEvent before run returns");
  }

  LiveCase& live_;
  const RunCase& request_;
  const Hooks& hooks_;
  bool takes_turns_;
  bool gated_;
  CardWatch card_;
  Names remarks_;
  std::vector<double> strays_s_;
  Measurement measurement_;
};

}  // namespace

Outcome run_trial(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  LiveCase live(plugin, request, hooks);
  return live.conduct([&](Outcome& outcome) { Trial(live, request, hooks).conduct(outcome); });
}

}  // namespace assay::host

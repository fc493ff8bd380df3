#include "worker/case/measure.hpp"

#include "common/statistics.hpp"
#include "common/units.hpp"
#include "protocol/stopping_rule.hpp"
#include "worker/case/samples.hpp"
#include "worker/proof/draws.hpp"
#include "worker/proof/prover.hpp"

namespace assay::host {
namespace {

// The longer the host has waited, as for its turn on a shared GPU, the longer it then takes to find
// the device idle. On an H200 the median grows from under 1 µs to 12 µs after 12 ms.
double stray_beyond_waiting_s(const Timing& timing) {
  return timing.stray_s - std::clamp(0.01 * (timing.waited_s - timing.seconds), 0.0, 20e-6);
}

std::vector<NamedValue> values_of(const KernelResources& kernel) {
  using enum NamedValue::Join;
  return {{"run_registers", "", first, kernel.registers},
          {"run_spill_bytes", "B", first, kernel.spill_bytes},
          {"run_shared_bytes", "B", first, kernel.shared_bytes}};
}

class Sampler {
 public:
  Sampler(LiveCase& live, HostWatch& host, const RunCase& request, const Hooks& hooks)
      : live_(live),
        host_(host),
        request_(request),
        hooks_(hooks),
        takes_turns_(request.purpose == Purpose::take_turns),
        gated_(live.variant().gated),
        prover_(live),
        draws_(live, request.measure.new_inputs && !request.measure.once),
        measure_(request.measure),
        samples_(measure_) {
    measurement_.values = measured_values();
  }

  void conduct(Outcome& outcome) {
    request_.measure.once ? run_once() : sample();
    finish();
    outcome.measurement = std::move(measurement_);
    Names remarks = live_.services().remarks();
    append(remarks, remarks_);
    outcome.message = join(remarks, "; ");
  }

 private:
  void note(const Timing& timing, bool gated = false) {
    last_run_s_ = timing.seconds;
    least_run_s_ = std::min(least_run_s_, timing.seconds);
    measurement_.resolution_s = timing.resolution_s;
    if (live_.gpu() != nullptr && !gated) strays_s_.push_back(stray_beyond_waiting_s(timing));
  }

  // Outside sampling, where a run that lacked room can be repeated on the same inputs.
  Timing checked_run(const Position& at, HostWatch* host = nullptr) {
    std::optional<Timing> timing;
    while (!timing) {
      live_.begin(at);
      timing = prover_.prove({.host = host});
    }
    download_s_ = live_.download_s();
    note(*timing);
    return *timing;
  }

  // What is saved and written is the answer for the case's own seed.
  void return_to_own_inputs() {
    const bool writes = request_.writes_files && live_.has_write_files();
    if (live_.draw().number == 0 || (!writes && request_.save.empty())) return;
    live_.begin({Stage::own_inputs});
    draws_.return_to_first();
    checked_run({Stage::last_run});
  }

  void run_once() {
    Sample whole;
    const auto run_chunk = [&](const Position& at) {
      const Timing timing = checked_run(at, &host_);
      whole.add(timing, live_.services());
      host_.count_threads(timing);
      whole.disturbance = std::max(whole.disturbance, host_.judge(timing));
    };
    run_chunk({Stage::first_run});
    check_for_stray_work(whole.seconds);
    for (std::uint64_t chunk = 2;; ++chunk) {
      live_.begin({Stage::chunk_loading, chunk});
      if (!live_.next_chunk()) break;
      const double downloads_before_s = download_s_;
      run_chunk({Stage::chunk, chunk});
      download_s_ += downloads_before_s;
    }
    samples_.add(whole);
    samples_.describe({&whole}, live_.services().phase_names(), measurement_);
    measurement_.stopped_by = StopReason::once;
  }

  void finish() {
    if (!draws_.refusal().empty())
      remarks_.push_back("the inputs repeat, since with another seed " + draws_.refusal());
    if (!prover_.filled_late().empty())
      remarks_.push_back("collect or after_run wrote " + join(prover_.filled_late()) + ", untimed");
    if (live_.times_collect()) {
      remarks_.emplace_back(
          "the time includes collect, since run wrote none of the workload's outputs");
    }
    const bool refuses_weakness = live_.services().reference().refuses_weakness();
    if (const std::string weakness = live_.services().reference().weakness(); !weakness.empty()) {
      if (refuses_weakness) throw Skipped(weakness);
      remarks_.push_back(weakness);
    } else if (draws_.are_new() && prover_.has_kept_to_one_float_answer()) {
      // Not a skip: the other variants may be ok, and the exit status would then be 0.
      if (refuses_weakness) throw Error("too weak to judge: it passed with one answer throughout");
      remarks_.emplace_back(
          "it gave the same bits for all inputs, so it may replay an answer that verify's "
          "tolerance lets pass");
    }
    if (request_.writes_files)
      live_.write_files({summarize(measurement_.times_s).median, live_.upload_s(), download_s_});
    NamedValues& values = measurement_.values;
    values.set("upload_s", live_.upload_s());
    values.set("download_s", download_s_);
    values.set("items_per_s", live_.services().work().items);
    values.set("bytes_per_s", live_.services().work().bytes);
    values.set("run_operations_per_s", live_.services().work().operations);
    values.set("run_precision", live_.services().precision());
    values.set<std::string>("run_inputs", draws_.are_new() ? "new" : "same");
    if (live_.variant().has_kernel() && live_.gpu() != nullptr)
      append(values.all, values_of(live_.kernel_resources()));
    for (const auto& probe : live_.probes()) probe->report(values);
    measurement_.saved = live_.arrays().copy_out(request_.save);
    for (const std::string& name : request_.save) {
      if (find_named(measurement_.saved, name) != nullptr) continue;
      remarks_.push_back("this case has no " + name + " to save");
    }
  }

  void sample() {
    host_.count_threads(checked_run({Stage::first_run}, &host_));
    live_.begin({Stage::sampling});
    warm_up();
    host_.begin_sampling();
    look(false);
    const Turn last = takes_turns_ ? sample_in_turns() : Turn{Turn::Action::go_on_alone, {}, {}};
    measurement_.stopped_by = last.action == Turn::Action::stop ? last.stopped_by : sample_alone();
    keep(samples_.choose(last.counts));
    prover_.verify_latest();
    live_.blame({Stage::sampling});
    check_for_stray_work(summarize(measurement_.times_s).median);
    return_to_own_inputs();
  }

  // For a variant that starts lazily.
  void warm_up() {
    constexpr int most_runs = 3;
    constexpr double enough_s = 0.1;
    double spent_s = last_run_s_;
    for (int run = 0; run < most_runs && spent_s < enough_s; ++run) {
      live_.arrays().restore_in_place();
      // In a short first run, the threads of setup that are only leaving can pass for the
      // variant's.
      const bool counts = run == 0 && host_.wants_census();
      const Timing timing = prover_.rehearse(counts ? &host_ : nullptr);
      if (counts) host_.count_threads(timing);
      note(timing);
      spent_s += last_run_s_;
      if (is_slower_by(2)) break;
    }
    // In a longer run, what could slip past the first look is under 1%.
    constexpr double brief_s = 1e-3;
    if (live_.gpu() == nullptr || last_run_s_ > brief_s || under_a_profiler()) return;
    for (int run = 0; run < most_runs; ++run) prover_.look_for_other_streams();
  }

  // Than the best candidate. Every run so far must be, so that no hiccup can end a fast one.
  bool is_slower_by(double factor) const {
    return least_run_s_ > factor * request_.candidate.best_s + 2 * measurement_.resolution_s;
  }

  StopReason sample_alone() {
    StoppingRule rule(request_.measure, measurement_.resolution_s);
    for (double elapsed_s = 0;;) {
      const Stopwatch watch;
      take_sample();
      constexpr double if_suspended_s = 0.2;  // For how long is not known.
      elapsed_s +=
          host_.take_suspension() ? std::min(watch.seconds(), if_suspended_s) : watch.seconds();
      const std::size_t clean = samples_.clean_s().size();
      StopReason reason = rule.reason_to_stop(samples_.clean_s(), elapsed_s, samples_.disturbed());
      if (reason == StopReason::none && clean > 0 && is_slower_by(clean == 1 ? 1.5 : 1.15))
        reason = StopReason::dropped;
      if (reason == StopReason::none) continue;
      look(true);
      if (samples_.clean_s().size() != clean) continue;
      if (reason == StopReason::dropped) measure_.min_samples = 1;
      return reason;
    }
  }

  Turn sample_in_turns() {
    for (;;) {
      Turn turn = hooks_.await_turn({0, last_run_s_, samples_.take_latest_disturbed()});
      if (turn.action != Turn::Action::sample) {
        look(true);
        return turn;
      }
      take_sample();
    }
  }

  void take_sample() {
    for (;;) {
      next_inputs();
      const bool timed_collect = live_.times_collect();
      const std::optional<Timing> timing =
          prover_.prove({.gated = gated_, .is_sample = true, .host = &host_});
      if (timed_collect != live_.times_collect()) samples_.clear();
      if (!timing) continue;
      if (timing->gate_jammed) {
        remove_gate(std::string("run waited for the GPU: ") + live_.cures().leave_gate);
        continue;
      }
      note(*timing, gated_);
      record(*timing);
      return;
    }
  }

  void record(const Timing& timing) {
    Sample sample;
    sample.add(timing, live_.services());
    sample.could_spin = !host_.limits_spinning();
    sample.disturbance = host_.judge(timing);
    samples_.add(std::move(sample));
    taken_ += 1;
    look(false);
  }

  void look(bool is_last) {
    for (const auto& probe : live_.probes()) {
      const auto [cause, count] = probe->look(taken_, is_last);
      if (cause != Disturbance::none) samples_.mark_latest(count, cause);
    }
  }

  void keep(const Samples::Chosen& chosen) {
    const double host_share =
        samples_.describe(chosen, live_.services().phase_names(), measurement_);
    std::vector<const Services::Tallies*> metrics;
    for (const Sample* sample : chosen) metrics.push_back(&sample->metrics);
    live_.services().keep_samples(metrics);
    const double load = host_.load();
    const double median_s = summarize(measurement_.times_s).median;
    NamedValues& values = measurement_.values;
    values.set("run_threads", host_.threads());
    values.set("run_load", load);
    values.set("run_drift", estimate_drift(live_.gpu() != nullptr, median_s, host_share, load));
  }

  // Drawing and verifying let threads fall asleep and code grow cold, which matters to a short run.
  void next_inputs() {
    constexpr double short_s = 0.01;
    const bool rehearses = last_run_s_ < short_s;
    const bool in_place = rehearses && live_.arrays().restore_in_place();
    const bool were_new = draws_.are_new();
    live_.prepare_sample();
    live_.blame({Stage::draw, live_.sample() + 1});
    draws_.advance();
    if (were_new != draws_.are_new()) samples_.clear();
    live_.blame({Stage::sampling});
    // An array for work in place now holds the answer, and only the new draw could refill it.
    const int rehearsals = in_place || last_run_s_ > short_s / 10 || is_slower_by(1.5) ? 1 : 4;
    for (int count = 0; rehearses && count < rehearsals; ++count) note(prover_.rehearse());
    // The gate cannot hold back host memory, though a few scalars give nothing to work on.
    constexpr std::size_t few_scalars = 64;
    if (gated_ && live_.arrays().host_bytes_to_load() > few_scalars)
      remove_gate("host code could start on the inputs in host memory");
    live_.begin_sample();
    const auto seed = static_cast<std::int64_t>(live_.draw().seed);
    live_.blame({Stage::sample, live_.sample(), draws_.are_new() ? seed : -1});
  }

  void remove_gate(const std::string& reason) {
    gated_ = false;
    remarks_.push_back("timed without the gate, since " + reason);
    samples_.clear();
  }

  // Work that outlasts the timer ran on a stream that the events cannot see. A busy host can make
  // any one run look like that, so the verdict goes by the median of several.
  void check_for_stray_work(double timed_s) {
    if (live_.gpu() == nullptr) return;
    constexpr std::size_t enough_runs = 7;
    const auto stray_s = [&] { return summarize(strays_s_).median; };
    const auto suspect = [&] { return stray_s() > 10e-6 + 0.01 * timed_s; };
    while (suspect() && strays_s_.size() < enough_runs) checked_run({Stage::repeated_run});
    if (!suspect()) return;
    live_.blame({Stage::sampling});
    throw Error("the GPU was busy for ", format_time(stray_s()), " after the ",
                format_time(timed_s), " that were timed: ", live_.cures().stay_on_stream,
                " before run returns");
  }

  LiveCase& live_;
  HostWatch& host_;
  const RunCase& request_;
  const Hooks& hooks_;
  bool takes_turns_;
  bool gated_;
  Prover prover_;
  Draws draws_;
  Measure measure_;
  Samples samples_;
  std::size_t taken_ = 0;  // With samples that were discarded.
  double last_run_s_ = 0;
  double least_run_s_ = HUGE_VAL;
  double download_s_ = 0;
  Names remarks_;
  std::vector<double> strays_s_;
  Measurement measurement_;
};

}  // namespace

NamedValues measured_values(bool with_cuda_kernel) {
  using enum NamedValue::Join;
  NamedValues values{{{"upload_s", "s"},
                      {"download_s", "s"},
                      {"items_per_s", "1/s", first, not_a_number, true},
                      {"bytes_per_s", "B/s", first, not_a_number, true},
                      {"run_operations_per_s", "1/s", first, not_a_number, true},
                      text_value("run_precision"),
                      {"run_inputs", "", most, std::string()},  // "same" outweighs "new".
                      {"run_disturbed", "", sum, std::int64_t{0}},
                      {"run_disturbed_by", "", list, std::string()},
                      {"run_threads", "", first, std::int64_t{0}},
                      {"run_load", "", most},
                      {"run_drift", "", most}}};
  for (const auto& [name, kind] : probe_kinds()) append(values.all, kind.values);
  if (with_cuda_kernel) append(values.all, values_of({}));
  return values;
}

Outcome measure_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks,
                     std::unique_ptr<LiveCase>& kept) {
  std::unique_ptr<LiveCase> live = std::move(kept);
  if (live && !live->take_over(request)) live = nullptr;
  if (!live) live = std::make_unique<LiveCase>(plugin, request, hooks);
  HostWatch host(request.paths, request.measure, live->variant().on_gpu(),
                 live->declared_threads());
  Outcome outcome =
      live->conduct([&](Outcome& made) { Sampler(*live, host, request, hooks).conduct(made); });
  if (live->keep_workload(outcome)) kept = std::move(live);
  return outcome;
}

Outcome measure_case(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  std::unique_ptr<LiveCase> none;
  return measure_case(plugin, request, hooks, none);
}

}  // namespace assay::host

#include "worker/trial.hpp"

#include "common/statistics.hpp"
#include "common/units.hpp"
#include "worker/arrays.hpp"
#include "worker/peak_memory.hpp"
#include "worker/services.hpp"
#include "worker/stopping_rule.hpp"

#include <cmath>

namespace assay::host {
namespace {

// What a plugin's setup made.
class State {
 public:
  explicit State(assay_destroy destroy) : destroy_(destroy) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (pointer != nullptr && destroy_ != nullptr) destroy_(pointer);
  }

  void* pointer = nullptr;

 private:
  assay_destroy destroy_;
};

Status status_of(assay_status status) {
  switch (status) {
    case ASSAY_WRONG: return Status::wrong;
    case ASSAY_INFEASIBLE: return Status::infeasible;
    case ASSAY_SKIPPED: return Status::skipped;
    default: return Status::error;
  }
}

class Trial {
 public:
  Trial(const PluginTable& plugin, std::size_t variant, const RunCase& request,
        const std::function<void(Progress)>& report)
      : workload_(plugin.workload),
        variant_(plugin.variants.at(variant)),
        info_(plugin.info.variants.at(variant)),
        request_(request),
        report_(report),
        gated_(info_.gated),
        services_(plugin.info, request.current, arrays_, request.measure.once, request.sweep_id),
        workload_state_(workload_.destroy),
        variant_state_(variant_.destroy) {}

  Outcome conduct(const std::function<Gpu&()>& open_gpu) {
    Outcome outcome;
    try {
      set_up(open_gpu);
      measure();
      finish();
      outcome.measurement = std::move(measurement_);
      outcome.message = join(remarks_, "; ");
    } catch (const Failure& failure) {
      outcome.status = status_of(failure.status());
      outcome.message = failure.what();
    } catch (const std::bad_alloc& exhausted) {
      outcome.status = Status::skipped;
      outcome.message = std::string("would not fit in memory: ") + exhausted.what();
    } catch (const std::exception& error) {
      outcome.status = Status::error;
      outcome.message = error.what();
    }
    if (is_fault(outcome.status)) outcome.message += " (during " + stage_ + ")";
    outcome.parameters = services_.parameters();
    outcome.metrics = services_.metrics();
    begin("clean-up");
    return outcome;
  }

 private:
  void begin(std::string stage) {
    stage_ = std::move(stage);
    report_({stage_, services_.parameters()});
  }

  void call(Step step, assay_step function, const State& state, Times times = {}) {
    if (function != nullptr)
      services_.check(function(services_.enter(step, sample_, times), state.pointer));
  }

  void set_up(const std::function<Gpu&()>& open_gpu) {
    if (workload_.resolve != nullptr) {
      services_.check(workload_.resolve(services_.enter(Step::resolve)));
    }
    begin("setup");
    if (info_.on_gpu()) gpu_ = &open_gpu();
    timer_ = gpu_ != nullptr ? gpu_->make_timer(request_.measure.cold_cache)
                             : std::make_unique<CpuTimer>();
    peak_.start(gpu_);
    arrays_.use(gpu_);
    services_.use(gpu_, timer_.get());
    services_.check(
        workload_.setup(services_.enter(Step::workload_setup), &workload_state_.pointer));
    measurement_.upload_s = arrays_.upload_inputs();
    if (variant_.setup != nullptr) {
      services_.check(
          variant_.setup(services_.enter(Step::variant_setup), &variant_state_.pointer));
    }
    if (gpu_ != nullptr) gpu_->synchronize();
  }

  void measure() {
    const Lap first = checked_run("the first run");
    if (request_.measure.once) {
      record(first);
      measurement_.stopped_by = "once";
    } else {
      begin(sampling_stage);
      warm_up(first.seconds);
      services_.set_sampling(true);
      take_samples();
      services_.set_sampling(false);
      checked_run("the run after sampling");
    }
    check_for_stray_work();
    if (request_.measure.once && workload_.next_chunk != nullptr) run_further_chunks();
  }

  void run_further_chunks() {
    arrays_.end_first_chunk();
    for (int chunk = 2;; ++chunk) {
      const std::string name = "chunk " + std::to_string(chunk);
      begin("the loading of " + name);
      std::int32_t more = 0;
      services_.check(
          workload_.next_chunk(services_.enter(Step::next_chunk), workload_state_.pointer, &more));
      if (more == 0) return;
      measurement_.upload_s += arrays_.upload_inputs();
      const double downloads_before_s = measurement_.download_s;
      add_to_sample(checked_run(name));
      measurement_.download_s += downloads_before_s;
    }
  }

  void finish() {
    if (workload_.write_files != nullptr) {
      begin("write_files");
      call(
          Step::write_files, workload_.write_files, workload_state_,
          {summarize(measurement_.times_s).median, measurement_.upload_s, measurement_.download_s});
    }
    const Work work = services_.work();
    measurement_.items = work.items;
    measurement_.bytes = work.bytes;
    measurement_.operations = work.operations;
    measurement_.peak_host_bytes = PeakMemory::host_bytes();
    measurement_.peak_device_bytes = peak_.device_bytes();
    measurement_.saved = arrays_.copy_out(request_.save);
    for (const std::string& name : request_.save) {
      if (find_named(measurement_.saved, name) != nullptr) continue;
      remarks_.push_back("this case has no " + name + " to save");
    }
  }

  Lap timed_run(bool gated = false) {
    call(Step::reset, variant_.reset, variant_state_);
    assay_case* raw = services_.enter(Step::run, sample_);
    timer_->start(gated);
    services_.check(variant_.run(raw, variant_state_.pointer));
    Lap lap = timer_->stop();
    if (gpu_ != nullptr && !gated) strays_s_.push_back(lap.stray_s);
    call(Step::after_run, variant_.after_run, variant_state_, {.run_s = lap.seconds});
    return lap;
  }

  Lap checked_run(const std::string& name) {
    begin(name);
    arrays_.poison_outputs();
    Lap lap = timed_run();
    call(Step::collect, variant_.collect, variant_state_);
    if (gpu_ != nullptr) gpu_->synchronize();
    peak_.look();
    measurement_.download_s = arrays_.download_outputs();
    begin("the check of " + name);
    arrays_.check_outputs_for_nan();
    call(Step::verify, workload_.verify, workload_state_);
    return lap;
  }

  // Caches and clocks have cooled during verify, which matters only to a short run.
  void warm_up(double first_run_s) {
    constexpr int most_runs = 3;
    constexpr double enough_s = 0.1;
    double spent_s = first_run_s;
    for (int run = 0; run < most_runs && spent_s < enough_s; ++run) spent_s += timed_run().seconds;
  }

  void take_samples() {
    StoppingRule rule(request_.measure);
    const Stopwatch watch;
    const char* reason = nullptr;
    while (reason == nullptr) {
      sample_ = measurement_.times_s.size() + 1;  // Warming up has rehearsed number 0.
      const Lap lap = timed_run(gated_);
      if (lap.gate_jammed) {
        gated_ = false;
        remarks_.emplace_back(
            "timed without the gate, since run waited for the GPU: remove .gated()");
        measurement_.times_s.clear();
        measurement_.phases.clear();
        continue;
      }
      record(lap);
      reason = rule.reason_to_stop(measurement_.times_s, watch.seconds());
    }
    measurement_.stopped_by = reason;
  }

  void record(const Lap& lap) {
    measurement_.times_s.push_back(0);
    add_to_sample(lap);
  }

  void add_to_sample(const Lap& lap) {
    measurement_.times_s.back() += lap.seconds;
    std::vector<Phase>& phases = measurement_.phases;
    const Names& names = services_.phase_names();
    while (phases.size() < names.size()) phases.push_back({names[phases.size()], {}});
    for (Phase& phase : phases) phase.times_s.resize(measurement_.times_s.size(), not_a_number);
    const auto add = [&](std::size_t phase, double seconds) {
      double& total = phases[phase].times_s.back();
      total = (std::isnan(total) ? 0 : total) + seconds;
    };
    for (std::size_t mark = 0; mark < lap.marks_s.size(); ++mark) {
      const double end = mark + 1 < lap.marks_s.size() ? lap.marks_s[mark + 1] : lap.seconds;
      add(services_.phases_begun()[mark], end - lap.marks_s[mark]);
    }
    for (const auto& [phase, seconds] : services_.phase_reports()) add(phase, seconds);
  }

  // Work that outlasts the timer ran on a stream that the events cannot see. A busy host can make
  // any one run look like that, so the verdict goes by the median of several.
  void check_for_stray_work() {
    if (gpu_ == nullptr) return;
    constexpr std::size_t enough_runs = 7;
    const double timed_s = summarize(measurement_.times_s).median;
    const auto stray_s = [&] { return summarize(strays_s_).median; };
    const auto suspect = [&] { return stray_s() > 10e-6 + 0.01 * timed_s; };
    while (suspect() && strays_s_.size() < enough_runs) checked_run("a repeated run");
    if (!suspect()) return;
    stage_ = sampling_stage;
    throw Error("the GPU was busy for ", format_time(stray_s()), " after the ",
                format_time(timed_s),
                " that were timed: launch on Case::stream(), or make it wait for your other "
                "streams with cudaStreamWaitEvent before run returns");
  }

  const assay_plugin& workload_;
  const assay_variant& variant_;
  const VariantInfo& info_;
  const RunCase& request_;
  const std::function<void(Progress)>& report_;

  Gpu* gpu_ = nullptr;
  bool gated_;
  std::uint64_t sample_ = 0;
  std::string stage_ = "resolve";
  Names remarks_;
  std::vector<double> strays_s_;
  Measurement measurement_;
  PeakMemory peak_;

  // Destroyed last to first: the timer opens its gate, then the plugin lets go of the arrays.
  Arrays arrays_;
  Services services_;
  State workload_state_;
  State variant_state_;
  std::unique_ptr<Timer> timer_;
};

}  // namespace

Outcome run_trial(const PluginTable& plugin, const RunCase& request,
                  const std::function<Gpu&()>& gpu, const std::function<void(Progress)>& report) {
  const VariantInfo* variant = find_named(plugin.info.variants, request.current.variant);
  if (variant == nullptr || request.current.parameters.size() != plugin.info.parameters.size()) {
    throw Error("it has changed since the sweep began");
  }
  return Trial(plugin, variant - plugin.info.variants.data(), request, report).conduct(gpu);
}

}  // namespace assay::host

#include "worker/live_case.hpp"

#include "common/errors.hpp"

namespace assay::host {
namespace {

Status status_of(assay_status status) {
  switch (status) {
    case ASSAY_WRONG: return Status::wrong;
    case ASSAY_INFEASIBLE: return Status::infeasible;
    case ASSAY_SKIPPED: return Status::skipped;
    default: return Status::error;
  }
}

const VariantInfo& variant_of(const PluginInfo& plugin, const Case& current) {
  const VariantInfo* variant = find_named(plugin.variants, current.variant);
  if (variant == nullptr || current.parameters.size() != plugin.parameters.size()) {
    throw Error("it has changed since the sweep began");
  }
  return *variant;
}

Outcome ended_by(Status status, std::string message) {
  Outcome outcome;
  outcome.status = status;
  outcome.message = std::move(message);
  return outcome;
}

// CUDA's and Thrust's own words for a failed allocation give no figure.
bool lacks_device_sizes(const std::string& message) {
  return message.find("out of memory") != std::string::npos;
}

}  // namespace

LiveCase::LiveCase(const PluginTable& plugin, const RunCase& request, const Hooks& hooks)
    : request_(request),
      hooks_(hooks),
      info_(variant_of(plugin.info, request.current)),
      workload_(plugin.workload),
      variant_(plugin.variants.at(&info_ - plugin.info.variants.data())),
      services_(plugin.info, request.current, arrays_, request.measure.once, request.sweep_id) {}

Outcome LiveCase::conduct(const std::function<void(Outcome&)>& body) {
  Outcome outcome;
  try {
    set_up();
    body(outcome);
  } catch (const Failure& failure) {
    outcome = ended_by(status_of(failure.status()), failure.what());
  } catch (const std::bad_alloc& exhausted) {
    outcome =
        ended_by(Status::skipped, std::string("would not fit in memory: ") + exhausted.what());
  } catch (const std::exception& error) {
    outcome = ended_by(Status::error, error.what());
  }
  if (gpu_ != nullptr && lacks_device_sizes(outcome.message)) {
    outcome.message += fmt::format("; the GPU has {} MiB in all", gpu_->info().memory_bytes >> 20);
  }
  if (is_fault(outcome.status)) outcome.message += " (during " + stage_ + ")";
  outcome.parameters = services_.parameters();
  outcome.metrics = services_.metrics();
  outcome.inputs = services_.inputs();
  begin("clean-up");
  return outcome;
}

void LiveCase::begin(std::string stage) {
  stage_ = std::move(stage);
  stage_range_.emplace(stage_.c_str());
  hooks_.report({stage_, services_.parameters()});
}

void LiveCase::set_up() {
  if (workload_.resolve != nullptr) {
    services_.check(workload_.resolve(services_.enter(Step::resolve)));
  }
  begin("setup");
  if (info_.on_gpu()) gpu_ = &hooks_.gpu();
  timer_ = gpu_ != nullptr ? gpu_->make_timer(request_.measure.cold_cache)
                           : std::make_unique<CpuTimer>();
  peak_.start(gpu_);
  arrays_.use(gpu_);
  services_.use(gpu_, timer_.get());
  set_up(Step::workload_setup, workload_.setup, workload_.destroy, workload_state_);
  upload_s_ = arrays_.upload_inputs();
  const auto watch = peak_.watch();
  set_up(Step::variant_setup, variant_.setup, variant_.destroy, variant_state_);
  if (gpu_ != nullptr) gpu_->synchronize();
}

void LiveCase::set_up(Step step, assay_setup setup, assay_destroy destroy, State& state) {
  if (setup == nullptr) return;
  void* made = nullptr;
  const assay_status status = setup(services_.enter(step), &made);
  state = State(made, [destroy](void* pointer) {
    if (destroy != nullptr) destroy(pointer);
  });
  services_.check(status);
}

void LiveCase::call(Step step, const char* name, assay_step function, const State& state,
                    Times times) {
  if (function == nullptr) return;
  const ProfilerRange range(name);
  services_.check(function(services_.enter(step, sample_, times), state.get()));
}

void LiveCase::reset() {
  call(Step::reset, "reset", variant_.reset, variant_state_);
}

Lap LiveCase::timed_run(bool gated) {
  reset();
  assay_case* raw = services_.enter(Step::run, sample_);
  timer_->start(gated);
  {
    const ProfilerRange range("run");
    const assay_status status = variant_.run(raw, variant_state_.get());
    services_.end_phase();
    services_.check(status);
  }
  Lap lap = timer_->stop();
  call(Step::after_run, "after_run", variant_.after_run, variant_state_, {.run_s = lap.seconds});
  return lap;
}

double LiveCase::collect() {
  call(Step::collect, "collect", variant_.collect, variant_state_);
  if (gpu_ != nullptr) gpu_->synchronize();
  return arrays_.download_outputs();
}

void LiveCase::verify() {
  call(Step::verify, "verify", workload_.verify, workload_state_);
}

bool LiveCase::next_chunk() {
  if (workload_.next_chunk == nullptr) return false;
  arrays_.end_first_chunk();
  std::int32_t more = 0;
  services_.check(
      workload_.next_chunk(services_.enter(Step::next_chunk), workload_state_.get(), &more));
  if (more != 0) upload_s_ += arrays_.upload_inputs();
  return more != 0;
}

void LiveCase::write_files(Times times) {
  if (workload_.write_files == nullptr) return;
  begin("write_files");
  services_.check(workload_.write_files(services_.enter(Step::write_files, sample_, times),
                                        workload_state_.get()));
}

}  // namespace assay::host

#include "worker/case/live_case.hpp"

#include "common/errors.hpp"
#include "common/system.hpp"
#include "worker/case/missing_code.hpp"

#include <assay/support/cores.hpp>

#include <thread>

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
  if (variant == nullptr || current.parameters.size() != plugin.parameters.size())
    throw Error("it has changed since the sweep began");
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

LiveCase::LiveCase(const PluginTable& plugin, RunCase request, const Hooks& hooks)
    : plugin_(plugin.info),
      request_(std::move(request)),
      hooks_(hooks),
      info_(variant_of(plugin.info, request_.current)),
      workload_(plugin.workload),
      variant_(plugin.variants.at(&info_ - plugin.info.variants.data())),
      drawn_{0, static_cast<std::uint64_t>(request_.current.seed)},
      loaded_(drawn_),
      reported_(request_.current.parameters),
      services_(plugin.info, request_, arrays_, hooks.check_file) {}

Outcome LiveCase::conduct(const std::function<void(Outcome&)>& body) {
  Outcome outcome;
  try {
    if (!has_workload_) resolve();
    if (request_.purpose != Purpose::resolve) {
      set_up();
      body(outcome);
    }
  } catch (const Failure& failure) {
    outcome = ended_by(status_of(failure.status()), failure.what());
  } catch (const std::bad_alloc& exhausted) {
    outcome =
        ended_by(Status::skipped, std::string("would not fit in memory: ") + exhausted.what());
  } catch (const std::exception& error) {
    outcome = ended_by(Status::error, error.what());
  }
  if (gpu_ != nullptr && lacks_device_sizes(outcome.message))
    outcome.message += fmt::format("; the GPU has {} MiB in all", gpu_->info().memory_bytes >> 20);
  if (outcome.status == Status::wrong && !request_.inputs.empty() && at_.stage == Stage::first_run)
    outcome.message +=
        "; with inputs from files, mind that the workload must not rely on those that it made "
        "itself";
  if (is_fault(outcome.status)) outcome.message += " (during " + position_text(at_) + ")";
  if (gpu_ != nullptr && tells_of_missing_code(outcome.message))
    outcome.message = missing_code("the plugin", gpu_->info().name, gpu_->info().capability);
  outcome.parameters = services_.parameters();
  outcome.metrics = services_.metrics();
  outcome.inputs = services_.inputs();
  outcome.samples_to_repeat = hooks_.progress->samples_to_repeat;
  outcome.spends_worker =
      (variant_.flags & ASSAY_ISOLATED) != 0 &&
      (request_.purpose == Purpose::measure || request_.purpose == Purpose::probe);
  outcome.problem = problem_;
  outcome.spares_worker = has_failed_to_compile_;
  begin({Stage::clean_up});
  return outcome;
}

bool LiveCase::keep_workload(const Outcome& outcome) {
  const bool is_sound = outcome.status == Status::ok ||
                        (made_ && (!is_fault(outcome.status) || outcome.spares_worker));
  if (!shared_ || !is_sound) return false;
  timer_.reset();
  variant_state_.reset();
  module_.reset();
  services_.use(nullptr);
  probes_.clear();
  arrays_.remove_variants();
  stage_range_.reset();
  return true;
}

bool LiveCase::take_over(const RunCase& request) try {
  if (!request.candidate.shares_draws || request.paths != request_.paths ||
      request.sweep_id != request_.sweep_id || request.current.seed != request_.current.seed ||
      request.current.variant != request_.current.variant)
    return false;
  request_ = request;
  reported_ = request.current.parameters;
  drawn_ = loaded_ = {0, static_cast<std::uint64_t>(request.current.seed)};
  sample_ = samples_begun_ = 0;
  times_collect_ = has_failed_to_compile_ = false;
  services_.take_parameters(request.current);
  resolve();
  return services_.return_to_workload() && restore(drawn_);
} catch (const Failure&) {
  return false;
}

void LiveCase::begin(const Position& at) {
  at_ = at;
  for (const auto& probe : probes_) probe->enter(at);
  stage_range_.emplace(position_text(at).c_str());
  if (services_.parameters() != reported_) hooks_.report({reported_ = services_.parameters()});
  hooks_.progress->set(at);
  while (at.stage == Stage::sampling && hooks_.progress->runner_is_busy)
    std::this_thread::sleep_for(std::chrono::microseconds(100));
}

void LiveCase::prepare_sample() {
  if (++samples_begun_ > request_.measure.min_samples)
    hooks_.progress->samples_to_repeat = samples_begun_;
}

void LiveCase::resolve() {
  if (workload_.resolve == nullptr) return;
  services_.check(workload_.resolve(services_.enter(Step::resolve, drawn_)));
}

void LiveCase::apply_exclude() const {
  for (const OpenRule& rule : request_.exclude)
    if (rule.matches(plugin_, services_.parameters()))
      throw Skipped("'exclude' rules out its ", join(names_of(rule.conditions), " and "));
}

void LiveCase::set_up() {
  begin({Stage::setup});
  for (const NamedFile& output : named_outputs(plugin_, request_.current.parameters))
    if (request_.writes_files) make_folder_for(output.path);
  if (info_.on_gpu()) gpu_ = &hooks_.gpu();
  timer_ = gpu_ != nullptr ? gpu_->make_timer(request_.measure.cold_cache)
                           : std::make_unique<CpuTimer>();
  for (const auto& [name, kind] : probe_kinds()) probes_.push_back(kind.make(request_, gpu_));
  services_.use(gpu_, timer_.get());
  has_workload_ ? apply_exclude() : set_up_workload();
  if (info_.has_kernel()) load_kernel();
  upload_s_ = arrays_.upload_inputs();
  for (const auto& probe : probes_) probe->enter({Stage::variant_setup});
  set_up(Step::variant_setup, variant_.setup, variant_.destroy, variant_state_);
  if (gpu_ != nullptr) gpu_->synchronize();
}

void LiveCase::set_up_workload() {
  arrays_.use(gpu_, is_tool());
  set_up(Step::workload_setup, workload_.setup, workload_.destroy, workload_state_);
  apply_exclude();
  note_inputs();
  services_.note_workload();
  problem_ = fmt::format("{} {}", services_.work().items, services_.work().operations);
  for (const Array* input : arrays_.due(ASSAY_INPUT))
    if (input->is_timed())
      problem_ +=
          fmt::format(" {}", input->own.bytes().size() / element_size(input->asked.element));
  has_workload_ = true;
  if (candidate().shares_draws) shared_.emplace(arrays_);
  share_draw();
}

void LiveCase::load_kernel() {
  begin({Stage::compiling});
  const KernelJob job = kernel_job(plugin_, info_, services_.parameters(),
                                   gpu_ != nullptr ? gpu_->info().capability : "");
  has_failed_to_compile_ = true;
  if (job == request_.ahead.job && !request_.ahead.failure.empty())
    throw Error(request_.ahead.failure);
  CompiledKernel compiled;
  try {
    compiled = compile_kernel(job);
  } catch (const CompileError& error) {
    std::fputs(printable_lines(error.log).c_str(), stderr);
    throw;
  }
  has_failed_to_compile_ = false;
  resources_ = compiled.resources;
  module_ = gpu_ != nullptr ? load_cuda_module(read_bytes(compiled.file), gpu_->stream())
                            : load_cpu_module(compiled.file);
  services_.use(module_.get());
  begin({Stage::setup});
}

KernelResources LiveCase::kernel_resources() const {
  KernelResources resources = resources_;
  if (module_) resources.shared_bytes += module_->dynamic_shared_bytes();
  return resources;
}

void LiveCase::set_up(Step step, assay_setup setup, assay_destroy destroy, State& state) {
  if (setup == nullptr) return;
  void* made = nullptr;
  const assay_status status = setup(services_.enter(step, drawn_), &made);
  state = State(made, [destroy](void* pointer) {
    if (destroy != nullptr) destroy(pointer);
  });
  services_.check(status);
}

void LiveCase::call(Step step, const char* name, assay_step function, Times times) {
  if (function == nullptr) return;
  const ProfilerRange range(name);
  assay_case* raw = services_.enter(step, is_variants(step) ? loaded_ : drawn_, sample_, times);
  services_.check(function(raw, (is_variants(step) ? variant_state_ : workload_state_).get()));
}

void LiveCase::note_inputs() {
  services_.fill_from_files();
  arrays_.note_inputs();
  ++fillings_;
}

int LiveCase::declared_threads() const {
  const auto found =
      std::ranges::find_if(plugin_.parameters, [](auto& one) { return one.is(ASSAY_THREADS); });
  if (found == plugin_.parameters.end()) return usable_cores();
  const Value& value = services_.parameters()[found - plugin_.parameters.begin()];
  return is_set(value) ? static_cast<int>(std::get<std::int64_t>(value)) : usable_cores();
}

bool LiveCase::can_draw() {
  for (std::size_t index = 0; index < plugin_.parameters.size() && !has_redraw(); ++index) {
    std::error_code absent;
    const bool is_pipe = plugin_.parameters[index].is(ASSAY_INPUT_PATH) &&
                         fs::is_other(to_text(services_.parameters()[index]), absent);
    if (is_pipe) return false;
  }
  return !arrays_.due(ASSAY_INPUT).empty();
}

void LiveCase::redraw(Draw draw) {
  if (restore(draw)) return;
  make_draw(false);
  share_draw();
}

void LiveCase::set_up_again(Draw draw) {
  if (restore(draw)) return;
  make_draw(true);
  share_draw();
}

bool LiveCase::restore(Draw draw) {
  drawn_ = draw;
  const SharedDraws::Kept* kept = shared_draw();
  if (kept == nullptr) return false;
  shared_->restore(*kept);
  ++fillings_;
  return true;
}

void LiveCase::make_draw(bool by_setup) {
  made_.reset();
  if (by_setup) {
    const ProfilerRange range("setup");
    workload_state_
        .reset();  // One at a time, as in a sweep: it may keep state in globals or files.
    set_up(Step::workload_setup, workload_.setup, workload_.destroy, workload_state_);
    services_.check_same_setup();
  } else {
    call(Step::redraw, "redraw", workload_.redraw);
  }
  note_inputs();
}

void LiveCase::share_draw() {
  made_ = drawn_.seed;
  // The draws of another series are not met again.
  if (shared_ && (candidate().series == 0 || drawn_.number == 0)) shared_->keep(drawn_.seed);
}

void LiveCase::reset() {
  arrays_.take_back();
  call(Step::reset, "reset", variant_.reset);
}

Timing LiveCase::run(const RunPlan& plan) {
  // Behind the gate, the new seed would give host code the inputs that are being held back.
  const Draw next = plan.loads_inputs ? drawn_ : loaded_;
  assay_case* raw = services_.enter(Step::run, plan.gated ? loaded_ : next, sample_);
  const auto load = [&] {
    if (plan.loads_inputs) arrays_.load_inputs(!request_.measure.cold_cache);
  };
  timer_->start(plan.gated, load, [&] {
    if (plan.host != nullptr) plan.host->begin();
  });
  plan.before();
  call_run(raw);
  plan.after();
  Timing timing = timer_->stop(plan.follow, plan.ended);
  if (plan.host != nullptr) plan.host->end(timing);
  loaded_ = next;
  return timing;
}

void LiveCase::call_run(assay_case* raw) {
  const ProfilerRange range("run");
  assay_status status = variant_.run(raw, variant_state_.get());
  if (times_collect_ && status == ASSAY_OK) status = variant_.collect(raw, variant_state_.get());
  services_.end_phase();
  services_.check(status);
}

Timing LiveCase::run_untimed(bool with_run) {
  const auto wait = [&] {
    if (gpu_ != nullptr) gpu_->synchronize();
  };
  const auto nothing = [] {};
  CpuTimer clock;
  clock.start(false, wait, nothing);
  services_.use(gpu_, &clock);  // For its phases.
  if (with_run) call_run(services_.enter(Step::run, loaded_, sample_));
  services_.use(gpu_, timer_.get());
  wait();
  return clock.stop(nothing, nothing);
}

void LiveCase::after_run(const Timing& timing) {
  call(Step::after_run, "after_run", variant_.after_run, {.run_s = timing.seconds});
}

void LiveCase::collect() {
  if (!times_collect_) call(Step::collect, "collect", variant_.collect);
  if (gpu_ != nullptr) gpu_->synchronize();
}

// The workload may write to its outputs as it draws, and setup gives them their full length.
bool LiveCase::catch_up(const SharedDraws::Kept& kept) {
  const Digest answer = arrays_.digest_outputs();
  make_draw(!has_redraw() || drawn_.number == 0);
  made_ = drawn_.seed;
  if (!shared_->is_made_again(kept) || !arrays_.all_have_room() ||
      arrays_.digest_outputs() != answer)
    return false;
  arrays_.download_outputs();
  return true;
}

bool LiveCase::verify() {
  Reference& reference = services_.reference();
  const bool is_alone = workload_.verify == nullptr;
  SharedDraws::Kept* kept = shared_draw();
  if (kept != nullptr && is_alone && !kept->right.empty() && reference.passes(kept->right))
    return true;
  if (kept != nullptr && made_ != drawn_.seed && !catch_up(*kept)) {
    shared_.reset();
    return false;
  }
  if (workload_.reference != nullptr) {
    Reference::Answers right = reference.check(
        [&] { call(Step::reference, "reference", workload_.reference); }, drawn_.number, is_alone);
    if (kept != nullptr && is_alone) shared_->keep(*kept, std::move(right));
  }
  call(Step::verify, "verify", workload_.verify);
  return true;
}

bool LiveCase::next_chunk() {
  if (workload_.next_chunk == nullptr) return false;
  arrays_.end_first_chunk();
  std::int32_t more = 0;
  services_.check(workload_.next_chunk(services_.enter(Step::next_chunk, drawn_),
                                       workload_state_.get(), &more));
  if (more == 0) return false;
  note_inputs();
  upload_s_ += arrays_.upload_inputs();
  return true;
}

std::vector<Layer> LiveCase::show(std::int64_t most_points) {
  begin({Stage::drawing});
  services_.begin_drawing(most_points);
  call(Step::show, "show", workload_.show);
  return services_.take_layers();
}

void LiveCase::write_files(Times times) {
  if (workload_.write_files == nullptr) return;
  begin({Stage::write_files});
  services_.check(workload_.write_files(services_.enter(Step::write_files, drawn_, sample_, times),
                                        workload_state_.get()));
}

}  // namespace assay::host

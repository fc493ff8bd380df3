#include "engine/sweep/scheduler.hpp"

#include "common/precisions.hpp"
#include "engine/against/against.hpp"
#include "engine/record/tabulate.hpp"
#include "engine/sweep/compile_ahead.hpp"
#include "engine/sweep/probing.hpp"
#include "engine/sweep/roofs.hpp"
#include "experiment/expand.hpp"

#include <assay/support/cores.hpp>

#include <deque>
#include <mutex>

namespace assay::host {
namespace {

class Scheduler {
 public:
  Scheduler(const Context& context, Plan& plan, CaseSource& source, ResultWriter& writer,
            std::span<const Case> left)
      : context_(context),
        experiment_(plan.experiment),
        plan_(plan),
        source_(source),
        writer_(writer) {
    plan.files.write_results(writer.path());
    const bool needs_gpu = std::ranges::any_of(source.is_planned() ? left : std::span(plan.cases),
                                               is_cuda_variant, &Case::variant);
    for (const int device : plan.options.devices) add_lane(device, needs_gpu);
    check_gpus();
    Table machines;
    for (const Lane& lane : lanes_) append_rows(machines, lane.machines);
    context.observer->sweep_began(experiment_.plugin, left, machines);
    source.begin(writer.contents(), machines);
    writer.contents().add(tabulate_nothing(experiment_, plan.other.has_value()));
    writer.write();  // So that a bad destination fails before any work is done.
    context.observer->file_began(writer.path(), writer.contents());
    if (experiment_.plugin.kernel_files().empty() || plan.other || !calibrates()) return;
    const int idle_cores = available_cores() - (needs_gpu ? static_cast<int>(lanes_.size()) : 0);
    compiler_.emplace(context, std::clamp(idle_cores, 1, 32),
                      experiment_.measure.compile_timeout_s);
  }

  void run() {
    run_in_lanes(
        lanes_.size(), [&] { return next(); },
        [](const Case& current) { return !is_cuda_variant(current.variant); },
        [&](std::size_t lane, const Case& current) { run_case(lanes_[lane], current); });
  }

 private:
  // One GPU, and all that works with it.
  struct Lane {
    Lane(const Context& context, const WorkerOptions& options)
        : options(options), worker(context, options), gpu_roofs(context, &worker) {}

    WorkerOptions options;
    WorkerClient worker;
    std::string capability;
    Table machines;
    Integers machine_numbers;  // Of those rows in the result file.
    Roofs gpu_roofs;
  };

  // A profiler that is attached to this process should see the case's work and no other.
  bool calibrates() const { return plan_.options.in_process == nullptr; }

  void add_lane(int device, bool needs_gpu) {
    if (std::ranges::any_of(lanes_, [&](const Lane& lane) { return lane.options.gpu == device; }))
      context_.notice(
          fmt::format("GPU {} is named twice, so its cases will disturb each other", device));
    const auto check_file = [this](const FileUse& use) {
      const std::scoped_lock lock(shared_);
      return plan_.files.objection_to(use);
    };
    WorkerOptions options{
        .gpu = device, .in_process = plan_.options.in_process, .check_file = check_file};
    // A search starts many workers, and loading all of a library's kernels can take seconds.
    if (!source_.is_planned() && environment("CUDA_MODULE_LOADING").empty())
      options.environment["CUDA_MODULE_LOADING"] = "LAZY";
    Lane& lane = lanes_.emplace_back(context_, options);
    const GpuInfo gpu =
        needs_gpu ? lane.worker.ask_or_blank<GpuInfo>(DescribeGpu{calibrates()}) : GpuInfo{};
    lane.capability = gpu.capability;
    const Binaries& binaries = plan_.binaries;
    lane.machines =
        describe_machine(binaries.libraries, binaries.checksums, binaries.builds, gpu, device);
    lane.machine_numbers = writer_.contents().add_machines(lane.machines);
    if (plan_.other) lane.worker.close();  // It would count as another process on the GPU.
  }

  // A lane without a GPU would hurry through the others' cases, skipping them all.
  void check_gpus() const {
    const auto lacks_gpu = [](const Lane& lane) {
      return lane.machines.get<Texts>("gpu")[0].empty();
    };
    const auto lacking = std::ranges::find_if(lanes_, lacks_gpu);
    if (lacking == lanes_.end() || std::ranges::all_of(lanes_, lacks_gpu)) return;
    fail<UsageError>("--device: GPU {} is not there, or cannot be used", lacking->options.gpu);
  }

  std::vector<Case> next() {
    const std::scoped_lock lock(shared_);
    for (;;) {
      std::vector<Case> group = source_.next();
      if (group.empty()) return {};
      if (context_.stop.stop_requested()) throw Stopped();
      if (!source_.is_planned()) plan_.files.add(experiment_.plugin, group);
      std::erase_if(group, [&](const Case& current) {
        return source_.is_planned() && !is_due(plan_, writer_.contents(), current.number);
      });
      if (!group.empty()) return group;
    }
  }

  std::optional<KernelJob> job_of(const Lane& lane, const Case& current) const {
    const VariantInfo& variant = *find_named(experiment_.plugin.variants, current.variant);
    if (!variant.has_kernel() || (variant.on_gpu() && lane.capability.empty())) return {};
    return kernel_job(experiment_.plugin, variant, current.parameters, lane.capability);
  }

  // Beside a case on the GPU the compilers go on. For one on the CPU, they compile a batch when its
  // own kernel is missing, and it waits for all of them.
  Compiled compile(const Lane& lane, const Case& current, const CompileAhead::Tick& tick) {
    if (!compiler_) return {};
    const std::optional<KernelJob> own = job_of(lane, current);
    const bool on_gpu = is_cuda_variant(current.variant);
    std::vector<KernelJob> jobs;
    if (own) jobs.push_back(*own);
    if (on_gpu || (own && !compiler_->has(*own))) {
      const std::scoped_lock lock(shared_);
      for (const Case& later : source_.upcoming(compiler_->width())) {
        const std::optional<KernelJob> job = job_of(lane, later);
        if (job && !compiler_->has(*job) && !contains(jobs, *job)) jobs.push_back(*job);
      }
    }
    if (!on_gpu) jobs.resize(std::min(jobs.size(), compiler_->width()));
    compiler_->expect(jobs);
    Compiled compiled = own ? compiler_->await(*own, tick) : Compiled{};
    if (!on_gpu) compiler_->fall_silent(tick);
    return compiled;
  }

  void run_case(Lane& lane, const Case& current) {
    const auto tick = [&](const Position& at) {
      const std::scoped_lock lock(shared_);
      context_.observer->case_runs(current, at);
      if (at.stage != Stage::sampling) writer_.flush_if_due();  // Writing would disturb samples.
    };
    RunCase request{experiment_.plugin.paths(), current, experiment_.measure, experiment_.save};
    request.inputs = experiment_.inputs;
    request.exclude = open_rules(experiment_, current);
    request.ahead = compile(lane, current, [&] { tick({Stage::compiling}); });
    Manifest expected;
    bool needs_new_worker = plan_.other.has_value();
    {
      const std::scoped_lock lock(shared_);
      writer_.flush_if_due();
      writer_.make_room();
      request.sweep_id = writer_.contents().attributes.number("sweep_id");
      expected = plan_.inputs.expect(experiment_.plugin, current);
      needs_new_worker |= source_.prepare(request);
    }
    if (needs_new_worker) lane.worker.close();
    Record finished = plan_.other ? run_against(context_, plan_, lane.options, request, tick)
                                  : Record{current, lane.worker.run(request, tick)};
    // Otherwise the worker still has the first build. Overwriting that in place would crash it.
    if (plan_.other || lane.worker.loaded_anew() || is_fault(finished.outcome.status) || compiler_)
      require_same_binaries();
    const NamedValues& values = finished.outcome.measurement.values;
    const bool moves_bytes = values.real("bytes_per_s") > 0;
    const bool computes = has_peak(values.text("run_precision"));
    const bool is_probed = finished.outcome.status == Status::ok && !request.measure.probes.empty();
    if (is_probed) probe(lane, request, computes, finished.outcome, tick);
    finished.expected = std::move(expected);
    {
      const std::scoped_lock lock(shared_);
      for (Record& settled : source_.settle(std::move(finished))) record(lane, settled);
    }
    if (!is_probed) measure_roofs(lane, current, moves_bytes, computes);
  }

  void probe(Lane& lane, RunCase request, bool computes, Outcome& outcome,
             const WorkerClient::Tick& tick) {
    const Case& current = request.current;
    const bool on_gpu = is_cuda_variant(current.variant);
    measure_roofs(lane, current, true, computes);
    const Row machine{&lane.machines, 0};
    Timed& timed = request.timed;
    timed.values = outcome.measurement.values;
    timed.most_bytes_per_s = machine.real(bandwidth_column(on_gpu));
    timed.most_operations_per_s = peak_of(machine, on_gpu, timed.values.text("run_precision"));
    if (!on_gpu && calibrates())
      timed.most_bytes_per_s_of_a_core = host_roofs_.bandwidth_of_a_core();
    add_probes(lane.worker, request, outcome, tick);
    require_same_binaries();
  }

  void require_same_binaries() {
    const std::scoped_lock lock(shared_);
    for (WatchedFile& binary : plan_.binaries.files)
      if (binary.has_changed())
        fail("{} is no longer the build that the sweep began with", binary.path());
  }

  // A case is announced only when it is safe.
  void record(const Lane& lane, Record& finished) {
    const PluginInfo& plugin = experiment_.plugin;
    const Case& current = finished.requested;
    Outcome& outcome = finished.outcome;
    const ResultBuilder& stored = writer_.contents();
    const bool had_failed = stored.has(current.number) && !stored.is_settled(current.number) &&
                            stored.status(current.number) != "skipped";
    if (had_failed)
      outcome.add_remark("an earlier attempt ended as " + stored.status(current.number));
    if (had_failed && outcome.status == Status::skipped) {  // Not trying does not undo a failure.
      outcome.add_remark("the file keeps that");
    } else {
      const InputFiles::Read read =
          plan_.inputs.settle(plugin, current, outcome.inputs, finished.expected);
      for (const std::string& path : read.changed) {
        const std::string remark =
            fmt::format("the input file {} has changed during the sweep", path);
        outcome.add_remark(remark);
        context_.notice(remark);
      }
      // --case could not find a case that is in no list.
      if (source_.is_planned())
        add_debug_hint(outcome, {plan_.options.file}, plan_.options, lane.options.gpu, current);
      finished.key = key_of(plugin, current, plan_.inputs);
      finished.input_files = read.checksums;
      JournalEntry entry = tabulate(experiment_, lane.machine_numbers, finished);
      entry.inputs = read.new_lines;
      writer_.append(std::move(entry));
    }
    context_.observer->case_ended(current, outcome);
  }

  // Those that the case can be set against.
  void measure_roofs(Lane& lane, const Case& current, bool of_bandwidth, bool of_peaks) {
    if (!calibrates()) return;
    Roofs& roofs = is_cuda_variant(current.variant) ? lane.gpu_roofs : host_roofs_;
    bool has_news = of_bandwidth && roofs.measure_bandwidth(lane.machines);
    has_news |= of_peaks && roofs.measure_peaks(lane.machines);
    const std::scoped_lock lock(shared_);
    if (has_news) writer_.append({0, {}, {}, lane.machines, {}, {}});
  }

  const Context& context_;
  const Experiment& experiment_;
  std::deque<Lane> lanes_;
  Roofs host_roofs_{context_};  // It needs no lock, since a case on the CPU runs alone.
  std::optional<CompileAhead> compiler_;

  std::mutex shared_;  // For all that follows, and the observer.
  Plan& plan_;
  CaseSource& source_;
  ResultWriter& writer_;
};

}  // namespace

std::exception_ptr run_cases(const Context& context, Plan& plan, CaseSource& source,
                             ResultWriter& writer, std::span<const Case> left) {
  Scheduler scheduler(context, plan, source, writer, left);
  try {
    scheduler.run();
  } catch (...) {
    return std::current_exception();
  }
  return {};
}

}  // namespace assay::host

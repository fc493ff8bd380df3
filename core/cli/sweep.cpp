#include "cli/sweep.hpp"

#include "cli/one_case.hpp"
#include "experiment/exclude.hpp"
#include "results/machine.hpp"
#include "schedule/interrupt.hpp"
#include "schedule/lanes.hpp"
#include "views/remarks.hpp"

namespace assay::host {

Sweep::Sweep(const RunOptions& options, const Job& job, Recorder& recorder)
    : options_(options),
      job_(job),
      experiment_(job.experiment),
      binaries_(job.binaries.files),
      files_(job.files),
      recorder_(recorder),
      progress_(experiment_.plugin, job.cases) {
  files_.write_results(recorder.path());
  for (const int device : options.devices) add_lane(device);
  check_gpus();
  recorder_.begin();
}

void Sweep::add_lane(int device) {
  if (std::ranges::count(lanes_, device, &Lane::device) > 0) {
    progress_.warn(
        fmt::format("GPU {} is named twice, so its cases will disturb each other", device));
  }
  const auto check_file = [this](const FileUse& use) {
    const std::scoped_lock lock(shared_);
    return files_.objection_to(use);
  };
  const WorkerOptions worker{
      .gpu = device, .in_process = options_.in_process, .check_file = check_file};
  Lane& lane = lanes_.emplace_back(worker);
  if (job_.other) lane.rival.emplace(experiment_.plugin, *job_.other, options_.threshold, worker);
  const bool needs_gpu =
      std::ranges::any_of(job_.cases, [&](const Case& current) { return on_gpu(current.variant); });
  const GpuInfo gpu = needs_gpu ? lane.worker.describe_gpu(calibrates()) : GpuInfo{};
  lane.machines = describe_machine(job_.binaries.libraries, job_.binaries.checksums,
                                   job_.binaries.builds, gpu, device);
  lane.machine_numbers = recorder_.add_machines(lane.machines);
  if (lane.rival) lane.worker.close();  // It would count as another process on the GPU.
  const std::string warning = timer_warning(lane.machines.get<Reals>("gpu_timer_error")[0]);
  if (!warning.empty()) progress_.warn(warning);
}

// A lane without a GPU would hurry through the others' cases, skipping them all.
void Sweep::check_gpus() const {
  const auto lacks_gpu = [](const Lane& lane) {
    return lane.machines.get<Texts>("gpu")[0].empty();
  };
  const auto lacking = std::ranges::find_if(lanes_, lacks_gpu);
  if (lacking == lanes_.end() || std::ranges::all_of(lanes_, lacks_gpu)) return;
  fail<UsageError>("--device: GPU {} is not there, or cannot be used", lacking->device);
}

bool Sweep::run() {
  try {
    run_in_lanes(
        job_.cases, lanes_.size(), [&](const Case& current) { return !on_gpu(current.variant); },
        [&](std::size_t lane, const Case& current) { run_case(lanes_[lane], current); });
  } catch (const Interrupted&) {
    return false;
  }
  return true;
}

void Sweep::run_case(Lane& lane, const Case& current) {
  const auto tick = [&](const std::string& stage) {
    const std::scoped_lock lock(shared_);
    progress_.tick(current, stage);
    if (stage != sampling_stage) recorder_.publish_if_due();  // Writing would disturb samples.
  };
  RunCase request{experiment_.plugin.paths(), current, experiment_.measure, experiment_.save};
  request.exclude = open_rules(experiment_, current);
  Manifest inputs;
  {
    const std::scoped_lock lock(shared_);
    recorder_.publish_if_due();
    recorder_.make_room();
    request.sweep_id = recorder_.sweep_id();
    inputs = recorder_.expected_inputs(current);
  }
  if (lane.rival) lane.worker.close();
  Record finished = lane.rival ? lane.rival->compare(request, tick)
                               : Record{current, lane.worker.run(request, tick)};
  // Otherwise the worker still has the first build. Overwriting that in place would crash it.
  if (lane.rival || lane.worker.loaded_anew() || is_fault(finished.outcome.status)) {
    require_same_binaries();
  }
  const bool moves_bytes = finished.outcome.measurement.bytes > 0;
  record(lane, std::move(finished), inputs);
  if (moves_bytes && calibrates()) measure_bandwidth(lane, on_gpu(current.variant));
}

void Sweep::require_same_binaries() {
  const std::scoped_lock lock(shared_);
  for (WatchedFile& binary : binaries_) {
    if (binary.has_changed())
      fail("{} is no longer the build that the sweep began with", binary.path());
  }
}

// A case is announced only when it is safe.
void Sweep::record(const Lane& lane, Record finished, const Manifest& inputs_before) {
  const std::scoped_lock lock(shared_);
  const Case& current = finished.requested;
  Outcome& outcome = finished.outcome;
  const Ledger& ledger = recorder_.archive().ledger();
  if (ledger.has(current.number) && ledger.status(current.number) != "skipped") {
    outcome.add_remark("an earlier attempt ended as " + ledger.status(current.number));
    if (outcome.status == Status::skipped) {  // Not trying does not undo a failure.
      outcome.add_remark("the file keeps that");
      progress_.finish(current, outcome);
      return;
    }
  }
  for (const std::string& path : recorder_.note_inputs(finished, inputs_before)) {
    const std::string remark = fmt::format("the input file {} has changed during the sweep", path);
    outcome.add_remark(remark);
    progress_.warn(remark);
  }
  add_debug_hint(outcome, {options_.file}, options_, lane.device, current);
  recorder_.add(finished, lane.machine_numbers);

  progress_.finish(current, outcome);
  if (outcome.measurement.is_upper_bound)
    progress_.warn("a time with ≤ is " +
                   bound_warning(join(outcome.measurement.disturbed_by, ",")));
  const CardState& card = outcome.measurement.card;
  for (const std::string& warning : card_warnings(join(card.throttled_by, ","), card.processes)) {
    progress_.warn(warning);
  }
}

void Sweep::measure_bandwidth(Lane& lane, bool of_gpu) {
  int& tries = lane.bandwidth_tries[of_gpu ? 1 : 0];
  if (tries == 0) return;
  // Freeing the host's large buffers would change how malloc treats the cases to come.
  if (!of_gpu && (!host_bandwidth_ || host_bandwidth_->is_lower_bound))
    host_bandwidth_ = WorkerClient().measure_bandwidth(false);
  const Bandwidth measured = of_gpu ? lane.worker.measure_bandwidth(true) : *host_bandwidth_;
  tries = measured.is_lower_bound ? tries - 1 : 0;
  std::ranges::fill(lane.machines.get<Reals>(bandwidth_column(of_gpu, measured.is_lower_bound)),
                    measured.bytes_per_s);
  const std::scoped_lock lock(shared_);
  recorder_.update_machines(lane.machines);
}

bool Sweep::on_gpu(const std::string& variant) const {
  return find_named(experiment_.plugin.variants, variant)->on_gpu();
}

}  // namespace assay::host

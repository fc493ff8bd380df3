#include "cli/sweep.hpp"

#include "cli/one_case.hpp"
#include "results/machine.hpp"
#include "schedule/interrupt.hpp"
#include "schedule/lanes.hpp"
#include "views/warnings.hpp"

namespace assay::host {

Sweep::Sweep(const RunOptions& options, const Experiment& experiment,
             const std::vector<Case>& cases, const std::optional<OtherBuild>& other,
             Recorder& recorder)
    : options_(options),
      experiment_(experiment),
      cases_(cases),
      recorder_(recorder),
      progress_(experiment.plugin, cases) {
  for (const std::string& path : experiment.plugin.paths()) binaries_.emplace_back(path);
  for (const std::string& path : other ? other->plugin.paths() : Names{})
    binaries_.emplace_back(path);
  for (const int device : options.devices) add_lane(device, other);
  check_gpus();
  std::vector<Table> machines;
  for (const Lane& lane : lanes_) machines.push_back(lane.machines);
  recorder_.begin(machines);
}

void Sweep::add_lane(int device, const std::optional<OtherBuild>& other) {
  if (std::ranges::any_of(lanes_,
                          [&](const Lane& lane) { return lane.options.device == device; })) {
    progress_.warn(
        fmt::format("GPU {} is named twice, so its cases will disturb each other", device));
  }
  SweepOptions own = options_;
  own.device = device;
  Lane& lane = lanes_.emplace_back(own);
  std::vector<LibraryInfo> libraries = experiment_.plugin.libraries;
  if (other) {
    lane.rival.emplace(experiment_.plugin, *other, options_.threshold, device);
    libraries.insert(libraries.end(), other->plugin.libraries.begin(),
                     other->plugin.libraries.end());
  }
  const bool needs_gpu =
      std::ranges::any_of(cases_, [&](const Case& current) { return on_gpu(current.variant); });
  lane.machines = describe_machine(
      libraries, needs_gpu ? lane.worker.describe_gpu(calibrates()) : GpuInfo{}, device);
  if (other) lane.worker.close();  // It would count as another process on the GPU.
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
  fail<UsageError>("--device: GPU {} is not there, or cannot be used", lacking->options.device);
}

bool Sweep::run() {
  try {
    run_in_lanes(
        cases_, lanes_.size(), [&](const Case& current) { return !on_gpu(current.variant); },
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
  {
    const std::scoped_lock lock(shared_);
    recorder_.publish_if_due();
    recorder_.make_room();
    request.sweep_id = recorder_.sweep_id();
  }
  if (lane.rival) lane.worker.close();
  Record finished = lane.rival ? lane.rival->compare(request, tick)
                               : Record{current, lane.worker.run(request, tick)};
  // Otherwise the worker still has the first build. Overwriting that in place would crash it.
  if (lane.rival || lane.worker.loaded_anew() || is_fault(finished.outcome.status)) {
    require_same_binaries();
  }
  const bool moves_bytes = finished.outcome.measurement.bytes > 0;
  record(lane, std::move(finished));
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
void Sweep::record(const Lane& lane, Record finished) {
  const std::scoped_lock lock(shared_);
  const Case current = finished.requested;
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
  for (const std::string& path : recorder_.changed_inputs(finished)) {
    const std::string remark = fmt::format("the input file {} has changed during the sweep", path);
    outcome.add_remark(remark);
    progress_.warn(remark);
  }
  add_debug_hint(outcome, {options_.file}, lane.options, current);
  std::vector<SavedArray> saved = std::exchange(outcome.measurement.saved, {});
  const Outcome shown = outcome;
  outcome.measurement.saved = std::move(saved);
  recorder_.add(std::move(finished), lane.machines);

  progress_.finish(current, shown);
  const CardState& card = shown.measurement.card;
  for (const std::string& warning : card_warnings(join(card.throttled_by, ","), card.processes)) {
    progress_.warn(warning);
  }
}

void Sweep::measure_bandwidth(Lane& lane, bool of_gpu) {
  if (std::exchange(lane.knows_bandwidth[of_gpu ? 1 : 0], true)) return;
  // Freeing the host's large buffers would change how malloc treats the cases to come.
  if (!of_gpu && !host_bandwidth_) host_bandwidth_ = WorkerClient().measure_bandwidth(false);
  std::ranges::fill(lane.machines.get<Reals>(bandwidth_column(of_gpu)),
                    of_gpu ? lane.worker.measure_bandwidth(true) : *host_bandwidth_);
  const std::scoped_lock lock(shared_);
  recorder_.update(lane.machines);
}

bool Sweep::on_gpu(const std::string& variant) const {
  return find_named(experiment_.plugin.variants, variant)->on_gpu();
}

}  // namespace assay::host

#include "cli/sweep.hpp"

#include "cli/one_case.hpp"
#include "cli/warnings.hpp"
#include "results/machine.hpp"
#include "schedule/interrupt.hpp"

#include <random>

namespace assay::host {

Sweep::Sweep(const RunOptions& options, const Experiment& experiment,
             const std::vector<Case>& cases, std::optional<OtherBuild> other)
    : options_(options),
      experiment_(experiment),
      cases_(cases),
      worker_({.gpu = options.device, .in_process = options.in_process}),
      recorder_(experiment, cases.size(), describe(other), options.command_line,
                options.destination) {
  if (other)
    rival_.emplace(experiment.plugin, std::move(*other), options.threshold, options.device);
}

bool Sweep::run() {
  ProgressDisplay progress(experiment_.plugin, cases_);
  std::random_device entropy;
  sweep_id_ = std::uniform_int_distribution<std::uint64_t>(1)(entropy);
  try {
    for (const Case& current : cases_) run_case(current, progress);
  } catch (const Interrupted&) {
    return false;
  }
  return true;
}

Table Sweep::describe(const std::optional<OtherBuild>& other) {
  std::vector<LibraryInfo> libraries = experiment_.plugin.libraries;
  if (other)
    libraries.insert(libraries.end(), other->plugin.libraries.begin(),
                     other->plugin.libraries.end());
  const bool needs_gpu =
      std::ranges::any_of(cases_, [&](const Case& current) { return on_gpu(current); });
  Table machine =
      describe_machine(libraries, needs_gpu ? worker_.describe_gpu(calibrates()) : GpuInfo{});
  const std::string warning = timer_warning(machine.get<Reals>("gpu_timer_error")[0]);
  if (!warning.empty()) notice(warning);
  return machine;
}

void Sweep::run_case(const Case& current, ProgressDisplay& progress) {
  const auto tick = [&](const std::string& stage) {
    progress.tick(current, stage);
    if (stage != sampling_stage) recorder_.publish_if_due();  // Writing would disturb samples.
  };
  recorder_.publish_if_due();
  const RunCase request{experiment_.plugin.paths(), current, experiment_.measure, experiment_.save,
                        sweep_id_};
  if (rival_) worker_.close();  // It would count as another process on the GPU.
  Record record =
      rival_ ? rival_->compare(request, tick) : Record{current, worker_.run(request, tick)};
  add_debug_hint(record.outcome, {options_.file}, options_, current);
  progress.finish(current, record.outcome);
  const Measurement& measured = record.outcome.measurement;
  for (const std::string& warning :
       card_warnings(join(measured.card.throttled_by, ","), measured.card.processes)) {
    progress.warn(warning);
  }
  const bool moves_bytes = measured.bytes > 0;
  recorder_.add(std::move(record));

  std::optional<double>& limit =
      on_gpu(current) ? recorder_.bandwidth().gpu : recorder_.bandwidth().host;
  if (!moves_bytes || limit || !calibrates()) return;
  // Freeing the host's large buffers would change how malloc treats the cases to come.
  limit =
      on_gpu(current) ? worker_.measure_bandwidth(true) : WorkerClient().measure_bandwidth(false);
}

bool Sweep::on_gpu(const Case& current) const {
  return find_named(experiment_.plugin.variants, current.variant)->on_gpu();
}

}  // namespace assay::host

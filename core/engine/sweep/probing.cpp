#include "engine/sweep/probing.hpp"

#include "common/statistics.hpp"
#include "store/anonymous.hpp"

namespace assay::host {

void add_probes(WorkerClient& worker, RunCase request, const Row& machine, Outcome& outcome,
                const WorkerClient::Tick& tick) {
  Measurement& measured = outcome.measurement;
  const bool on_gpu = is_cuda_variant(request.current.variant);
  request.purpose = Purpose::probe;
  request.candidate = {};
  request.timed = {summarize(measured.times_s).median, measured.values,
                   machine.real(bandwidth_column(on_gpu)),
                   peak_of(machine, on_gpu, measured.values.text("run_precision"))};
  Names& probes = request.measure.probes;
  Names lost;
  if (measured.is_upper_bound && std::erase(probes, "energy") > 0)
    lost.emplace_back("no energy: the meter would count other programs' too");
  Outcome probed = worker.run(request, tick);
  const auto note_loss = [&](const std::string& of_probes) {
    lost.push_back(fmt::format("no {}: {}", of_probes, without_own_paths(probed.message)));
  };
  const auto has_failed = [&] {
    return probed.status != Status::ok && probed.status != Status::wrong;
  };
  // Counting asks most of the driver, and of the time allowed.
  if (has_failed() && probes.size() > 1 && std::erase(probes, "counters") > 0) {
    note_loss("counters");
    probed = worker.run(request, tick);
  }
  if (probed.status == Status::wrong) {
    outcome = std::move(probed);
    return;
  }
  NamedValues& found = probed.measurement.values;
  if (has_failed()) {
    note_loss(join(probes, " or "));
    found.all = {text_value("run_missing")};
  } else if (measured.is_upper_bound) {  // All shares would be too low.
    found.set<std::string>("run_bound", "unknown");
    found.set<std::string>("run_explanation", "Not known: its time is only an upper bound.");
  }
  if (const std::string missing = found.text("run_missing"); !missing.empty())
    lost.push_back(missing);
  found.set("run_missing", join(lost, "; "));
  append(measured.values.all, found.all);
  measured.activities = std::move(probed.measurement.activities);
}

}  // namespace assay::host

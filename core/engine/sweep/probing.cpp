#include "engine/sweep/probing.hpp"

#include "common/statistics.hpp"
#include "store/anonymous.hpp"

namespace assay::host {
namespace {

// Which of them the worker was at when it failed. All of them, if it had not got to any.
Names take_failed(Names& probes, const std::string& message) {
  for (std::size_t index = 0; index < probes.size(); ++index) {
    if (!message.ends_with(position_text({stage_of_probe(probes[index])}) + ")")) continue;
    const std::string failed = probes[index];
    std::erase(probes, failed);
    return {failed};
  }
  return std::exchange(probes, {});
}

}  // namespace

void add_probes(WorkerClient& worker, RunCase request, Outcome& outcome,
                const WorkerClient::Tick& tick) {
  Measurement& measured = outcome.measurement;
  request.purpose = Purpose::probe;
  request.candidate = {};
  std::vector<double> times_s = std::exchange(request.timed.earlier_times_s, {});
  append(times_s, measured.times_s);
  request.timed.median_s = summarize(times_s).median;
  const bool is_upper_bound = measured.is_upper_bound || request.timed.was_upper_bound;

  Names& probes = request.measure.probes;
  Names missing;
  if (is_upper_bound && std::erase(probes, "energy") > 0)
    missing.emplace_back("no energy: the meter would count other programs' too");
  Measurement found;
  found.values.all = values_in_words();
  while (!probes.empty()) {
    Outcome probed = worker.run(request, tick);
    if (probed.status == Status::wrong) {
      outcome = std::move(probed);
      return;
    }
    if (probed.status == Status::ok) {
      found = std::move(probed.measurement);
      break;
    }
    missing.push_back(fmt::format("no {}: {}", join(take_failed(probes, probed.message), " or "),
                                  without_own_paths(probed.message)));
  }
  if (is_upper_bound) {  // All shares would be too low.
    found.values.set<std::string>("run_bound", "unknown");
    found.values.set<std::string>("run_explanation", "Not known: its time is only an upper bound.");
  }
  missing.push_back(found.values.text("run_missing"));
  std::erase(missing, "");
  found.values.set("run_missing", join(missing, "; "));
  append(measured.values.all, found.values.all);
  measured.activities = std::move(found.activities);
}

}  // namespace assay::host

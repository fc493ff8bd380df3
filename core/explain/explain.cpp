#include "explain/explain.hpp"

#include "explain/passes.hpp"
#include "explain/sentence.hpp"

namespace assay::host {
namespace {

struct Pass {
  const char* probe;
  bool on_gpu;
  std::vector<NamedValue> (*values)();
  void (*make)(Subject&, const RunCase&, Findings&);
};

// Energy comes first, since launches cost more once CUPTI is attached.
constexpr auto passes =
    std::to_array<Pass>({{"energy", true, energy_values, measure_energy},
                         {"energy", false, energy_values, measure_energy},
                         {"kernels", true, kernel_values, trace_kernels},
                         {"counters", true, gpu_counter_values, count_on_gpu},
                         {"counters", false, cpu_counter_values, count_on_cpu}});

}  // namespace

NamedValues probe_values() {
  NamedValues values;
  const auto add = [&](const char* probe, std::vector<NamedValue> more) {
    for (NamedValue& one : more) {
      one.probe = probe;
      if (find_named(values.all, one.name) == nullptr) values.all.push_back(std::move(one));
    }
  };
  add("any", values_in_words());
  for (const Pass& pass : passes) add(pass.probe, pass.values());
  return values;
}

Measurement explain(Subject& subject, const RunCase& request) {
  Findings findings;
  findings.values.all = values_in_words();
  std::vector<std::pair<Names, std::string>> lacks;  // The probes that have each cure.
  for (const Pass& pass : passes) {
    if (pass.on_gpu != subject.on_gpu() || !contains(request.measure.probes, pass.probe)) continue;
    append(findings.values.all, pass.values());
    subject.announce(stage_of_probe(pass.probe));
    try {
      pass.make(subject, request, findings);
    } catch (const Unavailable& lack) {
      if (lacks.empty() || lacks.back().second != lack.what())
        lacks.emplace_back(Names{}, lack.what());
      lacks.back().first.emplace_back(pass.probe);
    }
  }
  for (const auto& [probes, cure] : lacks)
    findings.missing.push_back(fmt::format("no {}: {}", join(probes, " or "), cure));
  const Explanation said = subject.on_gpu()
                               ? explain_gpu_case(request.timed, findings)
                               : explain_cpu_case(request.timed, findings, subject.cores());
  if (said.bound != "unknown" || request.measure.probes != Names{"energy"}) {
    findings.values.set("run_bound", said.bound);
    findings.values.set("run_explanation", said.sentence);
  }
  findings.values.set("run_missing", join(findings.missing, "; "));

  constexpr std::size_t most_activities = 10'000;
  findings.activities.resize(std::min(findings.activities.size(), most_activities));
  Measurement found;
  found.values = std::move(findings.values);
  found.activities = std::move(findings.activities);
  return found;
}

}  // namespace assay::host

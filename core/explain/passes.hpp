// The probes. Each makes runs of its own, and sets the values that are listed beside it.
#pragma once

#include "explain/explain.hpp"

namespace assay::host {

// A library, a privilege or the hardware is missing. The text says how to get it.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Findings {
  NamedValues values;
  std::vector<Activity> activities;
  // They ran one after the other, as they were launched, and in no graph. CUPTI can then count
  // each.
  bool has_kernels_in_turn = false;
  Names missing;  // From probes that found the rest.
};

// So many runs, of which the middle one counts, take little time.
inline int runs_to_watch(const Timed& timed) {
  return timed.median_s < 0.1 ? 5 : 1;
}

std::vector<NamedValue> kernel_values();
void trace_kernels(Subject& subject, const RunCase& request, Findings& findings);

std::vector<NamedValue> gpu_counter_values();
void count_on_gpu(Subject& subject, const RunCase& request, Findings& findings);

std::vector<NamedValue> cpu_counter_values();
void count_on_cpu(Subject& subject, const RunCase& request, Findings& findings);

std::vector<NamedValue> energy_values();
void measure_energy(Subject& subject, const RunCase& request, Findings& findings);

}  // namespace assay::host

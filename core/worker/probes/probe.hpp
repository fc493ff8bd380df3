// What is watched in every case is one file in this folder, with a Probe and a call of add_probe.
// Probes that need runs of their own are in explain/.
#pragma once

#include "protocol/messages.hpp"
#include "worker/conditions/core_watch.hpp"
#include "worker/gpu.hpp"

#include <map>

namespace assay::host {

// Watches one case, and reports named values. It is made before setup, from the request and the
// GPU, which is null for a CPU variant.
class Probe {
 public:
  struct Finding {
    Disturbance cause = Disturbance::none;
    std::size_t samples = 0;  // So many of the latest were disturbed by it.
  };

  virtual ~Probe() = default;

  // As each stage begins, except those within sampling.
  virtual void enter(const Position& /*at*/) {}

  // Between samples, of which `taken` have been. A look that takes long may be put off, unless it
  // `is_last`, or comes before the first.
  virtual Finding look(std::size_t /*taken*/, bool /*is_last*/) { return {}; }

  virtual void report(NamedValues& values) = 0;
};

struct ProbeKind {
  std::unique_ptr<Probe> (*make)(const RunCase&, Gpu*);
  std::vector<NamedValue> values;
};

// By the name of their first value, so that the columns' order does not depend on the linker.
inline std::map<std::string, ProbeKind>& probe_kinds() {
  static std::map<std::string, ProbeKind> kinds;
  return kinds;
}

// Call it to initialise a constant. The names must start with "run_".
template <class Kind>
bool add_probe(const std::vector<NamedValue>& values) {
  const auto make = [](const RunCase& request, Gpu* gpu) -> std::unique_ptr<Probe> {
    return std::make_unique<Kind>(request, gpu);
  };
  return probe_kinds().try_emplace(values.at(0).name, ProbeKind{make, values}).second;
}

}  // namespace assay::host

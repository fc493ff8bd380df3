#pragma once

#include "results/record.hpp"
#include "schedule/catalog.hpp"
#include "schedule/pairing.hpp"

namespace assay::host {

// The other build in a comparison.
class Rival {
 public:
  // Gives notice of parameters on which the builds differ.
  Rival(const PluginInfo& ours, OtherBuild other, double threshold, WorkerOptions options);

  // Runs the case in both builds, or only in ours if the other lacks the variant. Always in new
  // workers: what ran in a process before changes how its malloc behaves.
  Record compare(const RunCase& request, const WorkerClient::Tick& tick) const;

 private:
  PairOutcome run_round(const RunCase& request, bool one_by_one,
                        const WorkerClient::Tick& tick) const;
  Record record_of(const RunCase& request, PairOutcome pair) const;
  RunCase translate(const RunCase& request) const;

  const PluginInfo& ours_;
  OtherBuild other_;
  double threshold_;
  WorkerOptions options_;
};

}  // namespace assay::host

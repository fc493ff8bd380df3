#pragma once

#include "results/record.hpp"
#include "schedule/catalog.hpp"
#include "schedule/worker_client.hpp"

namespace assay::host {

// The other build in a comparison, and the worker that runs it.
class Rival {
 public:
  // Gives notice of parameters on which the builds differ.
  Rival(const PluginInfo& ours, OtherBuild other, double threshold, const WorkerOptions& options);

  // Runs the case in both builds, or only in ours if the other lacks the variant.
  Record compare(WorkerClient& worker, const RunCase& request, const WorkerClient::Tick& tick);

 private:
  Record run_round(WorkerClient& worker, const RunCase& request, const WorkerClient::Tick& tick);
  RunCase translate(const RunCase& request) const;

  const PluginInfo& ours_;
  OtherBuild other_;
  double threshold_;
  WorkerClient worker_;
};

}  // namespace assay::host

#pragma once

#include "engine/plan/plan.hpp"
#include "engine/record/tabulate.hpp"
#include "engine/workers/client.hpp"

namespace assay::host {

// Runs the case in both builds, or only in ours if the other lacks the variant. Always in new
// workers: what ran in a process before changes how its malloc behaves.
Record run_against(const Context& context, const Plan& plan, const WorkerOptions& options,
                   const RunCase& request, const WorkerClient::Tick& tick);

}  // namespace assay::host

#pragma once

#include "engine/workers/client.hpp"

namespace assay::host {

// Has the request's probes look at a case that is `ok`, and adds their findings to its outcome. If
// they fail, it keeps its times, unless one of their runs gave a wrong answer.
void add_probes(WorkerClient& worker, RunCase request, Outcome& outcome,
                const WorkerClient::Tick& tick);

}  // namespace assay::host

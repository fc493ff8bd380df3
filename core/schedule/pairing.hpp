// Times one case in two builds by turns, so that whatever disturbs the machine disturbs both.
#pragma once

#include "schedule/worker_client.hpp"

namespace assay::host {

struct Contender {
  WorkerClient& worker;
  RunCase request;
};

struct PairOutcome {
  Outcome ours;
  Outcome theirs;
};

// If both are `ok`, their samples pair up from the last one back.
PairOutcome run_in_turns(const Contender& ours, const Contender& theirs,
                         const WorkerClient::Tick& tick);

}  // namespace assay::host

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
  bool is_disturbed = false;     // Too few pairs were not.
  bool was_crowded_out = false;  // The second to start was skipped while the first waited.
};

// If both are `ok`, their samples pair up from the last one back.
PairOutcome run_in_turns(const Contender& ours, const Contender& theirs,
                         const WorkerClient::Tick& tick);

// For builds that cannot be there at once. Each worker ends before the other starts.
PairOutcome run_one_by_one(const Contender& ours, const Contender& theirs,
                           const WorkerClient::Tick& tick);

}  // namespace assay::host

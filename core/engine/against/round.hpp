// One round of a comparison: one case, timed in a new worker for each build.
#pragma once

#include "engine/workers/client.hpp"

namespace assay::host {

struct Round {
  std::array<Outcome, 2>
      outcomes;  // Ours and theirs. If both are `ok`, their samples pair up from the last one back.
  bool is_disturbed = false;     // Too few pairs were not.
  bool was_crowded_out = false;  // The second to start was skipped while the first waited.
};

struct Side {
  WorkerClient worker;
  RunCase request;
};

// By turns, so that whatever disturbs the machine disturbs both; or for builds that cannot be there
// at once, `one_by_one`.
Round run_round(std::array<Side, 2>& sides, bool one_by_one, const WorkerClient::Tick& tick);

}  // namespace assay::host

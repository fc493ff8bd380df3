#pragma once

#include "protocol/case.hpp"

#include <functional>

namespace assay::host {

// Calls run(lane, case) for every case, with a thread for each lane; lane 0 is the caller's. A lane
// that is free takes the `next` group, as from a CaseSource. While a case runs for which
// runs_alone(case), no other does. The first exception is thrown here, once the cases under way
// have ended.
void run_in_lanes(std::size_t lanes, const std::function<std::vector<Case>()>& next,
                  const std::function<bool(const Case&)>& runs_alone,
                  const std::function<void(std::size_t, const Case&)>& run);

}  // namespace assay::host

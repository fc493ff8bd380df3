#pragma once

#include "engine/sweep/resume.hpp"
#include "engine/sweep/source.hpp"
#include "protocol/case.hpp"
#include "store/writer.hpp"

namespace assay::host {

// Looks at the GPUs, begins the result file, and throws if that fails. Then hands the source's
// cases to the workers, and their outcomes to the writer, the source and the observer. Returns what
// ended that early, if anything did. `left` has the cases that are due, if they are the plan's.
std::exception_ptr run_cases(const Context& context, Plan& plan, CaseSource& source,
                             ResultWriter& writer, std::span<const Case> left);

// Calls run(lane, case) for every case, with a thread for each lane; lane 0 is the caller's. A lane
// that is free takes the `next` group, as from a CaseSource. While a case runs for which
// runs_alone(case), no other does. The first exception is thrown here, once the cases under way
// have ended.
void run_in_lanes(std::size_t lanes, const std::function<std::vector<Case>()>& next,
                  const std::function<bool(const Case&)>& runs_alone,
                  const std::function<void(std::size_t, const Case&)>& run);

}  // namespace assay::host

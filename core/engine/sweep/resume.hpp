// Going on with an earlier sweep.
#pragma once

#include "engine/plan/plan.hpp"
#include "store/builder.hpp"

namespace assay::host {

// Why the `stored` sweep cannot go on as the plan's; nothing if it can.
Names obstacles_to_resuming(const Attributes& stored, Plan& plan);
// Throws them as a UsageError.
void require_resumable(const fs::path& path, const Attributes& stored, Plan& plan);

// Of the default paths, the newest that can go on as the plan's sweep. Failing that, the newest
// that was run with the same flags, so that its refusal can say what changed; or none.
fs::path find_resumable(const std::string& stem, Plan& plan, const Caller& caller);

// The sweep in this file, to go on as the plan's. Throws UsageError with what has changed.
ResultBuilder open_to_resume(const fs::path& path, Plan& plan);

// Whether the file lacks the case of this number, or it is to be retried.
bool is_due(const Plan& plan, const ResultBuilder& stored, std::int64_t number);

}  // namespace assay::host

// Going on with an earlier sweep. `wanted` has the attributes that a new result file would get.
#pragma once

#include "engine/plan/input_files.hpp"
#include "store/builder.hpp"

namespace assay::host {

// Why the `stored` sweep cannot go on as the `wanted` one; nothing if it can.
Names obstacles_to_resuming(const Attributes& stored, const Attributes& wanted, InputFiles& inputs);
// Throws them as a UsageError.
void require_resumable(const std::filesystem::path& path, const Attributes& stored,
                       const Attributes& wanted, InputFiles& inputs);

// Of the default paths, the newest that can go on as the `wanted` sweep. Failing that, the newest
// that was run with the same flags, so that its refusal can say what changed; or none.
std::filesystem::path find_resumable(const std::string& stem, const Attributes& wanted,
                                     InputFiles& inputs, const Caller& caller);

// The sweep in this file, to go on as the `wanted` one. Throws UsageError with what has changed.
ResultBuilder open_to_resume(const std::filesystem::path& path, const Attributes& wanted,
                             InputFiles& inputs);

}  // namespace assay::host

#pragma once

#include "engine/context.hpp"

namespace assay::host {

// The interpreter and its arguments, which the worker's own follow. Throws std::runtime_error if
// there is no interpreter, or this build has no worker for one.
Names python_worker_command(const Context& context);

}  // namespace assay::host

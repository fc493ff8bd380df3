#pragma once

namespace assay::host {

// Forks, and returns in the child, which is the worker. The parent stays as its keeper, and ends as
// it does, after killing all that the worker started, in whatever session. A process group would
// miss some, and would take the worker away from the terminal's Ctrl-Z and input.
void start_keeper(int socket);

// For a worker that has had no fault: what it started on purpose may run on.
void spare_started_programs();

}  // namespace assay::host

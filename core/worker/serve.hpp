#pragma once

#include "protocol/messages.hpp"

namespace assay::host {

// The worker process: answers requests on worker_socket until the runner closes it.
int serve_requests(int gpu_ordinal, int progress_file);

// For --in-process.
Answerer answer_in_process(int gpu_ordinal, FileCheck check_file);

}  // namespace assay::host

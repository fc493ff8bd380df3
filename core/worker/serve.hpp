#pragma once

#include "protocol/messages.hpp"
#include "worker/load/plugin_table.hpp"

namespace assay::host {

// The worker process: answers requests on worker_socket until the runner closes it.
int serve_requests(int gpu_ordinal, int progress_file, LoadScript load_script = nullptr);

// For --in-process.
Answerer answer_in_process(int gpu_ordinal, FileCheck check_file);

}  // namespace assay::host

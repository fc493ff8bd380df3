#pragma once

namespace assay::host {

// The worker process: answers requests on worker_socket until the runner closes it.
int serve_requests(int gpu_ordinal);

}  // namespace assay::host

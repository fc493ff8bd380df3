#include "explain/passes.hpp"

namespace assay::host {

void trace_kernels(Subject& /*subject*/, const RunCase& /*request*/, Findings& /*findings*/) {
  throw Unavailable("build the runner with CUDA 12.8 or later, and with CUPTI's headers");
}

void count_on_gpu(Subject& subject, const RunCase& request, Findings& findings) {
  trace_kernels(subject, request, findings);
}

}  // namespace assay::host

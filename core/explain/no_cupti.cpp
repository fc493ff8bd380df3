#include "explain/passes.hpp"

namespace assay::host {

void trace_kernels(Subject& /*subject*/, const RunCase& /*request*/, Findings& /*findings*/) {
  throw Unavailable("install CUPTI's headers, and build the runner again");
}

void count_on_gpu(Subject& subject, const RunCase& request, Findings& findings) {
  trace_kernels(subject, request, findings);
}

}  // namespace assay::host

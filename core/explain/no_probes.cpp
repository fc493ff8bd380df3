#include "explain/explain.hpp"

namespace assay::host {

NamedValues probe_values() {
  return {};
}

Measurement explain(Subject& /*subject*/, const RunCase& /*request*/) {
  fail("this runner was built without probes");
}

}  // namespace assay::host

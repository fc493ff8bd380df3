#include "tuning/tuning.hpp"

namespace assay::host {

TuningResult run_tuning(const Context& /*context*/, Plan& /*plan*/) {
  throw UsageError("this runner was built with -DASSAY_TUNING=OFF");
}

Names describe_tuning(const Context& context, Plan& plan) {
  return run_tuning(context, plan).failures;
}

}  // namespace assay::host

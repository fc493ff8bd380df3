#include "worker/profilers.hpp"

#ifdef ASSAY_WITH_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

#include <algorithm>
#include <array>
#include <cstdlib>

namespace assay::host {

bool under_compute_sanitizer() {
  return std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr;
}

bool under_a_profiler() {
  constexpr std::array variables{"CUDA_INJECTION64_PATH", "NV_NSIGHT_INJECTION_PORT_BASE"};
  static const bool found = [&] {
    const char* blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
    return (blocking != nullptr && *blocking == '1') || under_compute_sanitizer() ||
           std::ranges::any_of(variables, [](auto name) { return std::getenv(name) != nullptr; });
  }();
  return found;
}

ProfilerRange::ProfilerRange([[maybe_unused]] const char* name) {
#ifdef ASSAY_WITH_NVTX
  nvtxRangePushA(name);
#endif
}

ProfilerRange::~ProfilerRange() {
#ifdef ASSAY_WITH_NVTX
  nvtxRangePop();
#endif
}

}  // namespace assay::host

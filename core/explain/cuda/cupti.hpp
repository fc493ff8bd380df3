// CUPTI is loaded when a probe first needs it. All of this throws Unavailable.
#pragma once

#include "explain/passes.hpp"

#include <cupti_result.h>

namespace assay::host {

void* find_in_cupti(const char* function);
void check_cupti(CUptiResult result, const char* function);
void require_no_other_profiler(const Subject& subject);

#define ASSAY_CUPTI_FUNCTION(name) reinterpret_cast<decltype(&(name))>(find_in_cupti(#name))
#define ASSAY_CUPTI(name, ...) check_cupti(ASSAY_CUPTI_FUNCTION(name)(__VA_ARGS__), #name)

// Zeros, but for the size that CUPTI expects.
#define ASSAY_CUPTI_PARAMETERS(stem)                     \
  [] {                                                   \
    CUpti_##stem##_Params made{};                        \
    made.structSize = CUpti_##stem##_Params_STRUCT_SIZE; \
    return made;                                         \
  }()

}  // namespace assay::host

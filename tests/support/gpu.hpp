#pragma once

#include "support/catch.hpp"

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>

// For `if (no_gpu()) return;`. CTest reports the skip; ASSAY_REQUIRE_GPU makes it a failure.
inline bool no_gpu() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess && count > 0) return false;
  if (std::getenv("ASSAY_REQUIRE_GPU") != nullptr) FAIL("ASSAY_REQUIRE_GPU is set, without a GPU");
  std::puts("SKIPPED: no GPU");
  return true;
}

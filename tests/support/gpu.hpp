#pragma once

#include "support/catch.hpp"

#include <assay/support/cuda.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

// For `if (no_gpu()) return;`. CTest reports the skip; ASSAY_REQUIRE_GPU makes it a failure.
inline bool no_gpu() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess && count > 0) return false;
  if (std::getenv("ASSAY_REQUIRE_GPU") != nullptr) FAIL("ASSAY_REQUIRE_GPU is set, without a GPU");
  std::puts("SKIPPED: no GPU");
  return true;
}

template <class T>
assay::DeviceBuffer<T> to_device(const std::vector<T>& host) {
  assay::DeviceBuffer<T> device(host.size());
  assay::check_cuda(cudaMemcpy(device.data(), host.data(), device.bytes(), cudaMemcpyDefault),
                    "upload");
  return device;
}

template <class T>
std::vector<T> to_host(const assay::DeviceBuffer<T>& device) {
  std::vector<T> host(device.size());
  assay::check_cuda(cudaMemcpy(host.data(), device.data(), device.bytes(), cudaMemcpyDefault),
                    "download");
  return host;
}

// Checked launches and copies.
#pragma once

#include <cuckoo/common.hpp>

#include <assay/support/early_launch.cuh>
#include <assay/support/launch.cuh>

namespace cuckoo::detail {

// Ample for what the kernels with dynamic shared memory declare besides.
inline constexpr int static_shared_bytes = 1024;

using assay::blocks_for;

template <class Kernel>
void allow_shared_memory(Kernel kernel, std::size_t bytes) {
  if (bytes <= (48 << 10) - static_shared_bytes) return;
  // The setting is the kernel's, so it must suit the launches of other threads too.
  const int most = assay::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  assay::check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         most - static_shared_bytes),
                    "reserving shared memory");
}

// An empty grid is no error.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), dim3 grid, unsigned threads, std::size_t shared_bytes,
            cudaStream_t stream, std::type_identity_t<Parameters>... arguments) {
  if (grid.x == 0) return;
  allow_shared_memory(kernel, shared_bytes);
  assay::KernelLaunch{grid, threads, stream, false, shared_bytes}(kernel, arguments...);
}

template <class T>
void set_bytes(T* items, int byte, std::size_t count, cudaStream_t stream) {
  assay::check_cuda(cudaMemsetAsync(items, byte, count * sizeof(T), stream), "cudaMemset");
}

template <class T>
void copy_items(const T* from, std::size_t count, T* to, cudaStream_t stream) {
  assay::check_cuda(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream),
                    "cudaMemcpy");
}

template <class Key, class Value>
void copy_entries(Entries<Key, Value> from, std::size_t count, Entries<Key, Value> to,
                  cudaStream_t stream) {
  copy_items(from.keys, count, to.keys, stream);
  if constexpr (has_values<Value>) copy_items(from.values, count, to.values, stream);
}

}  // namespace cuckoo::detail

// Checked CUDA calls and owned CUDA resources. Compiles with a plain C++ compiler too.
#pragma once

#include <assay/support/out_of_memory.hpp>

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

namespace assay {

inline void check_cuda(cudaError_t result, const char* action) {
  if (result == cudaSuccess) return;
  throw std::runtime_error(std::string(action) + " failed: " + cudaGetErrorString(result) + " (" +
                           cudaGetErrorName(result) + ")");
}

// Releases a CUDA handle. A failure here repeats an error that an earlier call has reported.
template <auto Release>
struct CudaDeleter {
  template <class Handle>
  void operator()(Handle* handle) const {
    Release(handle);
  }
};

using CudaStream = std::unique_ptr<CUstream_st, CudaDeleter<cudaStreamDestroy>>;
using CudaEvent = std::unique_ptr<CUevent_st, CudaDeleter<cudaEventDestroy>>;

inline CudaStream make_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, flags), "creating a stream");
  return CudaStream(stream);
}

inline CudaEvent make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return CudaEvent(event);
}

// Uninitialised device memory.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t size) : size_(size) {
    void* memory = nullptr;
    const cudaError_t result = cudaMalloc(&memory, bytes());
    if (result == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // The device is still usable.
      std::size_t available = 0;
      std::size_t total = 0;
      check_cuda(cudaMemGetInfo(&available, &total), "cudaMemGetInfo");
      throw OutOfMemory("device", bytes(), available);
    }
    check_cuda(result, "cudaMalloc");
    data_.reset(static_cast<T*>(memory));
  }

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }
  std::span<T> span() const { return {data(), size_}; }

 private:
  std::unique_ptr<T, CudaDeleter<cudaFree>> data_;
  std::size_t size_ = 0;
};

// One value in page-locked host memory, which kernels can reach and copies need not stage.
template <class T>
using Pinned = std::unique_ptr<T, CudaDeleter<cudaFreeHost>>;

template <class T>
Pinned<T> make_pinned() {
  void* memory = nullptr;
  check_cuda(cudaHostAlloc(&memory, sizeof(T), cudaHostAllocMapped), "cudaHostAlloc");
  return Pinned<T>(new (memory) T{});
}

// An attribute of the current device.
inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check_cuda(cudaGetDevice(&device), "cudaGetDevice");
  check_cuda(cudaDeviceGetAttribute(&value, attribute, device), "cudaDeviceGetAttribute");
  return value;
}

}  // namespace assay

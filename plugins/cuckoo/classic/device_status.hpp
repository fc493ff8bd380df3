#pragma once

#include <assay/support/cuda.hpp>

#include <cstdint>

namespace cuckoo {

// What the kernels of one attempt tell the host.
struct BuildStatus {
  std::uint32_t longest_chain;
  std::uint32_t has_marker;
};

class DeviceStatus {
 public:
  BuildStatus* cleared(cudaStream_t stream) {
    assay::check_cuda(cudaMemsetAsync(device_.data(), 0, device_.bytes(), stream), "cudaMemset");
    return device_.data();
  }

  // Waits for the attempt to end.
  void fetch(cudaStream_t stream) {
    assay::check_cuda(cudaGetLastError(), "launching the build");
    assay::check_cuda(cudaMemcpyAsync(host_.get(), device_.data(), device_.bytes(),
                                      cudaMemcpyDeviceToHost, stream),
                      "cudaMemcpy");
    assay::check_cuda(cudaStreamSynchronize(stream), "building the table");
  }

  std::uint32_t longest_chain() const { return host_->longest_chain; }
  bool has_marker() const { return host_->has_marker != 0; }

 private:
  assay::DeviceBuffer<BuildStatus> device_{1};
  assay::Pinned<BuildStatus> host_ = assay::make_pinned<BuildStatus>();
};

}  // namespace cuckoo

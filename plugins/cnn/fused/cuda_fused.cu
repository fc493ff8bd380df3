#include "engines.hpp"
#include "fused/any_shape_kernel.cuh"
#include "fused/band_kernel.cuh"
#include "preload.cuh"

#include <algorithm>
#include <cstring>

namespace cnn {
namespace {

using assay::check_cuda;

template <class Real>
class AnyShape : public Engine<Real> {
 public:
  AnyShape(const Network<Real>& network, cudaStream_t stream) : network_(network), stream_(stream) {
    preload(infer_any_shape<Real>);
  }

  void infer(const Batch<Real>& batch, const BeginPhase& /*begin_phase*/) override {
    if (batch.size == 0) return;
    infer_any_shape<<<(batch.size - 1) / any_shape_images + 1, any_shape_threads, 0, stream_>>>(
        network_, batch);
    check_cuda(cudaGetLastError(), "launching the network");
  }

 private:
  Network<Real> network_;
  cudaStream_t stream_;
};

template <class Real>
class Bands : public Engine<Real> {
 public:
  using Block = BandBlock<Real>;

  static bool fits() {
    return sizeof(Block) <=
           std::size_t{1} * assay::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  }

  Bands(const Real* weights, const Real* host_filters, std::size_t largest_batch,
        cudaStream_t stream)
      : weights_(weights),
        host_filters_(host_filters),
        stream_(stream),
        columns_(resident_columns()),
        band_scores_(largest_batch * lab::bands * lab::outputs),
        finished_(columns_) {
    check_cuda(cudaMemsetAsync(finished_.data(), 0, finished_.bytes(), stream),
               "clearing counters");
  }

  void infer(const Batch<Real>& batch, const BeginPhase& /*begin_phase*/) override {
    if (batch.size == 0) return;
    BandArguments<Real> arguments{{}, weights_, batch, band_scores_.data(), finished_.data()};
    std::memcpy(arguments.filters, host_filters_, sizeof arguments.filters);
    const dim3 blocks(lab::bands, std::min(columns_, (batch.size - 1) / Block::images + 1));
    infer_bands<Real><<<blocks, Block::threads, sizeof(Block), stream_>>>(arguments);
    check_cuda(cudaGetLastError(), "launching the network");
  }

 private:
  // How many sets of a block for each band the GPU holds at once.
  static std::size_t resident_columns() {
    const auto kernel = infer_bands<Real>;
    check_cuda(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Block)),
        "asking for shared memory");
    int blocks = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, Block::threads,
                                                             sizeof(Block)),
               "asking for the occupancy");
    return std::max(1,
                    blocks * assay::device_attribute(cudaDevAttrMultiProcessorCount) / lab::bands);
  }

  const Real* weights_;
  const Real* host_filters_;
  cudaStream_t stream_;
  std::size_t columns_;
  assay::DeviceBuffer<Real> band_scores_;
  assay::DeviceBuffer<unsigned> finished_;
};

}  // namespace

template <class Real>
EnginePointer<Real> make_cuda_fused(const Network<Real>& network, const Real* host_filters,
                                    std::size_t largest_batch, cudaStream_t stream) {
  if (network.shape == lab_shape && Bands<Real>::fits()) {
    return std::make_unique<Bands<Real>>(network.weights, host_filters, largest_batch, stream);
  }
  return std::make_unique<AnyShape<Real>>(network, stream);
}

template EnginePointer<float> make_cuda_fused(const Network<float>&, const float*, std::size_t,
                                              cudaStream_t);
template EnginePointer<double> make_cuda_fused(const Network<double>&, const double*, std::size_t,
                                               cudaStream_t);

}  // namespace cnn

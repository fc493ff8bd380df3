// The classic GPU program: three kernels for every image.
#include "engines.hpp"
#include "preload.cuh"

#include <cub/block/block_reduce.cuh>

#include <algorithm>

namespace cnn {
namespace {

constexpr int relu_threads = 256;
constexpr int dense_threads = 200;

// A block for each filter, and a thread for each patch.
template <class Real>
__global__ void convolution_layer(Network<Real> network, const Real* image, Real* activations) {
  const int patches = network.shape.patches();
  for (int patch = threadIdx.x; patch < patches; patch += blockDim.x) {
    activations[blockIdx.x * patches + patch] = convolve(network, image, blockIdx.x, patch);
  }
}

template <class Real>
__global__ void relu_layer(Real* activations, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) activations[index] = relu(activations[index]);
}

// A block for each output.
template <class Real>
__global__ void dense_layer(Network<Real> network, const Real* activations, Real* scores) {
  using Reduce = cub::BlockReduce<Real, dense_threads>;
  __shared__ typename Reduce::TempStorage storage;
  const int count = network.shape.activations();
  const Real* weights = network.weights + std::size_t{blockIdx.x} * count;
  Real sum = 0;
  for (int index = threadIdx.x; index < count; index += dense_threads) {
    sum += activations[index] * weights[index];
  }
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) scores[blockIdx.x] = sum;
}

template <class Real>
class CudaLayers : public Engine<Real> {
 public:
  CudaLayers(const Network<Real>& network, cudaStream_t stream)
      : network_(network),
        stream_(stream),
        group_(std::max(1, (1 << 20) / network.shape.activations())),
        activations_(group_ * network.shape.activations()) {
    preload(convolution_layer<Real>);
    preload(relu_layer<Real>);
    preload(dense_layer<Real>);
  }

  // A layer is launched for a group of images before the next, so that phases need few events.
  void infer(const Batch<Real>& batch, const BeginPhase& begin_phase) override {
    const Shape& shape = network_.shape;
    const int count = shape.activations();
    for (std::size_t first = 0; first < batch.size; first += group_) {
      const auto layer = [&](const char* name, auto launch) {
        begin_phase(name);
        for (std::size_t index = first; index < std::min(first + group_, batch.size); ++index) {
          launch(batch.part(shape, index, 1), activations_.data() + (index - first) * count);
        }
        assay::check_cuda(cudaGetLastError(), name);
      };
      layer("convolution", [&](Batch<Real> one, Real* activations) {
        convolution_layer<<<shape.filters, std::min(shape.patches(), 512), 0, stream_>>>(
            network_, one.images, activations);
      });
      layer("relu", [&](Batch<Real>, Real* activations) {
        relu_layer<<<(count - 1) / relu_threads + 1, relu_threads, 0, stream_>>>(activations,
                                                                                 count);
      });
      layer("dense", [&](Batch<Real> one, Real* activations) {
        dense_layer<<<shape.outputs, dense_threads, 0, stream_>>>(network_, activations,
                                                                  one.scores);
      });
    }
  }

 private:
  Network<Real> network_;
  cudaStream_t stream_;
  std::size_t group_;
  assay::DeviceBuffer<Real> activations_;
};

}  // namespace

template <class Real>
EnginePointer<Real> make_cuda_layers(const Network<Real>& network, cudaStream_t stream) {
  return std::make_unique<CudaLayers<Real>>(network, stream);
}

template EnginePointer<float> make_cuda_layers(const Network<float>&, cudaStream_t);
template EnginePointer<double> make_cuda_layers(const Network<double>&, cudaStream_t);

}  // namespace cnn

// The part of the network that a tile needs, in shared memory. PixelStage::wait also waits for it.
#pragma once

#include "fused/layers.cuh"
#include "fused/tile.cuh"

namespace cnn {

// By the whole block, in whole 16 bytes.
__device__ inline void fetch_bytes(void* to, const void* from, int bytes) {
  for (int at = threadIdx.x * 16; at < bytes; at += blockDim.x * 16)
    __pipeline_memcpy_async(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, 16);
}

template <class Form>
class NetworkStage {
  using Real = Form::Real;
  using Tap = Form::Tap;
  using Tile = cnn::Tile<Form::has_banks>;

 public:
  // If `packed` has no weights, they are gathered from the network.
  __device__ NetworkStage(const Plan& plan, const Network<Real>& network,
                          const Packed<Real, Tap>& packed)
      : plan_(plan), network_(network), packed_(packed) {}

  // Patches x filters x outputs.
  __device__ const Real* weights(Tile tile) const {
    return shared<Real>(plan_.at.weights) + first_weight(tile) % (sector_bytes / sizeof(Real));
  }

  __device__ Convolution<Form> convolution() const {
    return {plan_, network_.filters, Form::stages_taps ? shared<Tap>(plan_.at.taps) : packed_.taps,
            shared<int>(plan_.at.offsets)};
  }

  __device__ void fetch_weights(Tile tile) const {
    if (!plan_.is_fused()) return;
    const int skew = first_weight(tile) % (sector_bytes / sizeof(Real));
    if (!Form::has_banks && packed_.weights == nullptr)
      return gather_weights(tile, shared<Real>(plan_.at.weights) + skew);
    const int count =
        skew + tile.patches(plan_) * plan_.patch_weights() + fragment_depth * most_fused_outputs;
    fetch_bytes(shared<Real>(plan_.at.weights), packed_.weights + first_weight(tile) - skew,
                count * sizeof(Real));
  }

  __device__ void fetch_taps(int chunk) const {
    const int count = plan_.steps * 32 * Form::filter_fragments;
    if (Form::stages_taps)
      fetch_bytes(shared<Tap>(plan_.at.taps), packed_.taps + std::size_t{1} * count * chunk,
                  count * sizeof(Tap));
  }

  // A padding tap is zero, and may meet any pixel that has been loaded.
  __device__ void find_offsets() const {
    const int columns = plan_.chunk.columns;
    for (int tap = threadIdx.x; tap < plan_.steps * fragment_depth; tap += blockDim.x)
      shared<int>(plan_.at.offsets)[tap] =
          tap < plan_.chunk.area() ? tap / columns * plan_.pitch + tap % columns : 0;
    __syncthreads();
  }

 private:
  __device__ std::size_t first_weight(Tile tile) const {
    const std::size_t earlier = Form::has_banks ? tile.bank / plan_.tile_banks.value : 0;
    return (earlier * plan_.across * plan_.across + tile.first_patch(plan_)) *
           plan_.patch_weights();
  }

  __device__ void gather_weights(Tile tile, Real* to) const {
    const int patches = tile.patches(plan_);
    const int pairs = plan_.patch_weights();
    const Real* from = network_.weights + tile.first_patch(plan_);
    // Eight lanes take consecutive patches, which fill a sector or two.
    for (int pair = threadIdx.x / 8; pair < pairs; pair += blockDim.x / 8) {
      const int filter = plan_.outputs.into(pair);
      const std::size_t row = (pair - filter * plan_.shape.outputs) * plan_.shape.filters + filter;
      for (int patch = threadIdx.x % 8; patch < patches; patch += 8)
        __pipeline_memcpy_async(to + patch * pairs + pair,
                                from + row * plan_.across * plan_.across + patch, sizeof(Real));
    }
    for (int past = threadIdx.x; past < fragment_depth * most_fused_outputs; past += blockDim.x)
      to[patches * pairs + past] = 0;
  }

  const Plan& plan_;
  const Network<Real>& network_;
  const Packed<Real, Tap>& packed_;
};

}  // namespace cnn

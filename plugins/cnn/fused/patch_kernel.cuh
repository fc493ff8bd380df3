// The convolution and, for few outputs, the dense layer too. A block takes a few images through
// some of the bands. Both layers are matrix products whose rows are the images, so the activations
// go from one to the other in registers.
#pragma once

#include "fused/packing.cuh"

#ifndef LIGHT_BLOCKS
#define LIGHT_BLOCKS 3
#endif
#ifndef HEAVY_BLOCKS
#define HEAVY_BLOCKS 2
#endif
namespace cnn {

template <class Real, class Tap>
struct PatchWork {
  Packed<Real, Tap> network;
  const Real* images;
  std::size_t size;
  int part_bands;  // A block's share of the bands: one, or a group.
  int parts;
  // Fused: images x parts x outputs. Otherwise: images x activation_stride, patch by patch.
  Real* results;
  int activation_stride;
};

template <class Real, class Sum, int ImageFragments>
using TapFor = std::conditional_t<ImageFragments == 1, Sum, Real>;

template <class Real, class Sum, int ImageFragments, int FilterFragments>
class PatchBlock {
 public:
  using Tap = TapFor<Real, Sum, ImageFragments>;

  __device__ PatchBlock(const Plan& plan, const PatchWork<Real, Tap>& work, void* shared)
      : plan_(plan),
        shape_(plan.shape),
        work_(work),
        shared_(shared),
        offsets_(reinterpret_cast<int*>(static_cast<char*>(shared) + plan.stage_bytes)),
        first_image_(std::size_t{blockIdx.x / work.parts} * images),
        image_count_(static_cast<int>(min(work.size - first_image_, std::size_t{images}))) {
    // A padding tap is zero, and may meet any pixel that has been loaded.
    for (int tap = threadIdx.x; tap < plan.steps * fragment_depth; tap += blockDim.x) {
      const int offset = tap / plan.chunk.columns * pitch() + tap % plan.chunk.columns;
      offsets_[tap] = tap < plan.chunk.area() ? offset : 0;
    }
  }

  __device__ void run() {
    const int part = blockIdx.x % work_.parts;
    const int first = part * work_.part_bands;
    const int end = min(first + work_.part_bands, plan_.bands());
    for (int band = first; band < end; ++band) {
      Scores scores = {};
      const int last = min((band + 1) * plan_.band_tiles, plan_.tile_count());
      for (int tile = band * plan_.band_tiles; tile < last; ++tile) run_tile(tile, scores);
      if (plan_.is_fused()) add_across_warps(scores, part, band == first);
    }
  }

 private:
  static constexpr int images = ImageFragments * fragment_rows;
  static constexpr int bank = FilterFragments * fragment_columns;
  static constexpr int dense_steps = bank / fragment_depth;
  static constexpr int output_fragments = most_fused_outputs / fragment_columns;

  using Sums = Sum[ImageFragments][FilterFragments][4];
  using Scores = Sum[ImageFragments][output_fragments][4];
  using Weights = Real[dense_steps][output_fragments];

  __device__ static int warp() { return __shfl_sync(~0U, static_cast<int>(threadIdx.x / 32), 0); }
  __device__ int pitch() const { return plan_.row_copies.value * plan_.copy_size; }
  __device__ Real* pixels() const { return static_cast<Real*>(shared_); }

  __device__ void run_tile(int tile, Scores& scores) const {
    const int first_bank = tile % plan_.bank_tiles * plan_.tile_banks.value;
    const int left = tile / plan_.bank_tiles % plan_.tiles.columns * plan_.tile_columns.value;
    const int top = tile / plan_.bank_tiles / plan_.tiles.columns * plan_.tile_rows;
    const int across = across_;
    const int jobs = plan_.tile_rows * plan_.tile_columns.value * plan_.tile_banks.value;
    const int own = warp();
    for (int first = 0; first < jobs; first += plan_.warps) {
      const int place = plan_.tile_banks.into(first + own);
      const int bank_index = first_bank + first + own - place * plan_.tile_banks.value;
      const int row = plan_.tile_columns.into(place);
      const int column = place - row * plan_.tile_columns.value;
      const bool is_job = first + own < jobs && bank_index < plan_.banks && top + row < across &&
                          left + column < across;
      const int filter = bank_index * bank;
      const int activation = ((top + row) * across + left + column) * shape_.filters + filter;

      // Where registers allow, the weights travel while the warp waits for the pixels.
      if (first == 0) fetch(top, left, 0);
      Weights weights;
      if (ImageFragments == 1 && is_job && plan_.is_fused()) load(weights, activation, filter);
      Sums sums = {};
      const Real* corner = pixels() + (row * pitch() + column) * shape_.filter_side;
      for (int chunk = 0; chunk < plan_.chunks.area(); ++chunk) {
        if (chunk > 0) fetch(top, left, chunk);
        if (first == 0) {
          __pipeline_wait_prior(0);
          __syncthreads();
        }
        if (is_job) convolve(corner, bank_index * plan_.chunks.area() + chunk, sums);
      }
      if (!is_job) continue;
      if (!plan_.is_fused()) {
        store(sums, activation, filter);
        continue;
      }
      if (ImageFragments > 1) load(weights, activation, filter);
      weigh(sums, weights, filter, scores);
    }
  }

  __device__ void fetch(int top, int left, int chunk) const {
    const int side = shape_.filter_side;
    const int chunk_row = chunk == 0 ? 0 : chunk / plan_.chunks.columns;
    const int y = top * side + chunk_row * plan_.chunk.rows;
    const int x = left * side + (chunk - chunk_row * plan_.chunks.columns) * plan_.chunk.columns;
    __syncthreads();
    switch (plan_.copy_size * sizeof(Real)) {
      case 16: copy_pixels<16>(y, x); break;
      case 8: copy_pixels<8>(y, x); break;
      default: copy_pixels<sizeof(Real)>(y, x);
    }
    __pipeline_commit();
    assay::await_previous_kernel();  // It packs the network, and only the pixels can do without.
  }

  // A thread copies the same pixels of eight images, to work out fewer addresses.
  template <int Bytes>
  __device__ void copy_pixels(int y, int x) const {
    constexpr int size = Bytes / sizeof(Real);
    constexpr int together = 8;
    const int used = across_ * shape_.filter_side;
    const int copies = plan_.image_copies.value * divide_up(image_count_, together);
    const Real* corner = work_.images + first_image_ * shape_.pixels() + y * shape_.input_side + x;
    for (int index = threadIdx.x; index < copies; index += blockDim.x) {
      const int set = plan_.image_copies.into(index);
      const int place = index - set * plan_.image_copies.value;
      const int row = plan_.row_copies.into(place);
      const int column = (place - row * plan_.row_copies.value) * size;
      if (y + row >= used || x + column >= used) continue;
      const Real* from = corner + std::size_t{together} * set * shape_.pixels() +
                         (row * shape_.input_side + column);
      Real* to = pixels() + set * together * plan_.image_stride + place * size;
#pragma unroll
      for (int image = 0; image < together; ++image) {
        if (set * together + image < image_count_) __pipeline_memcpy_async(to, from, Bytes);
        from += shape_.pixels();
        to += plan_.image_stride;
      }
    }
  }

  __device__ void convolve(const Real* corner, int chunk, Sums& sums) const {
    const int stride = plan_.image_stride;
    const Real* own = corner + lane_g() * stride;
    const int* offsets = offsets_ + lane_t();
    const Tap* taps = work_.network.taps +
                      std::size_t{32 * FilterFragments} * plan_.steps * chunk + threadIdx.x % 32;
#pragma unroll 4
    for (int step = 0; step < plan_.steps; ++step) {
      const Real* pixel = own + offsets[step * fragment_depth];
      Left<Sum> lefts[ImageFragments];
      for (int m = 0; m < ImageFragments; ++m)
        lefts[m] = load_left<Sum>(pixel + m * fragment_rows * stride, stride);
      for (int n = 0; n < FilterFragments; ++n) {
        const Right<Sum> right{static_cast<Sum>(taps[(step * FilterFragments + n) * 32])};
        for (int m = 0; m < ImageFragments; ++m) multiply_add(sums[m][n], lefts[m], right);
      }
    }
  }

  // Weights past the last filter meet zeros, and those past the last output make unused sums.
  __device__ void load(Weights& weights, int activation, int filter) const {
    const Real* from =
        work_.network.weights + std::size_t{1} * (activation + lane_t()) * shape_.outputs + lane_g();
#pragma unroll
    for (int step = 0; step < dense_steps; ++step) {
      if (filter + step * fragment_depth >= shape_.filters) break;
      for (int n = 0; n < output_fragments; ++n)
        weights[step][n] = from[step * fragment_depth * shape_.outputs + n * fragment_columns];
    }
  }

  // By the sign bit, which leaves the float64 units to the products.
  __device__ static Sum activated(Sum sum) { return signbit(sum) ? 0 : sum; }

  __device__ void weigh(const Sums& sums, const Weights& weights, int filter,
                        Scores& scores) const {
#pragma unroll
    for (int step = 0; step < dense_steps; ++step) {
      if (filter + step * fragment_depth >= shape_.filters) break;
      Left<Sum> lefts[ImageFragments];
      for (int m = 0; m < ImageFragments; ++m) {
        const Sum* pair = &sums[m][step / 2][step % 2];
        lefts[m] = {activated(pair[0]), activated(pair[2])};
      }
#pragma unroll
      for (int n = 0; n < output_fragments; ++n) {
        if (n > 0 && n * fragment_columns >= shape_.outputs) break;
        const Right<Sum> right{static_cast<Sum>(weights[step][n])};
        for (int m = 0; m < ImageFragments; ++m) multiply_add(scores[m][n], lefts[m], right);
      }
    }
  }

  __device__ void store(const Sums& sums, int activation, int filter) const {
#pragma unroll
    for (int half = 0; half < 2 * ImageFragments; ++half) {
      const int image = half * fragment_rows / 2 + lane_g();
      if (image >= image_count_) continue;
      Real* to = work_.results + (first_image_ + image) * work_.activation_stride + activation;
#pragma unroll
      for (int step = 0; step < dense_steps; ++step) {
        const int own = step * fragment_depth + lane_t();
        const Sum sum = sums[half / 2][step / 2][half % 2 * 2 + step % 2];
        if (filter + own < shape_.filters) to[own] = static_cast<Real>(activated(sum));
      }
    }
  }

  __device__ void add_across_warps(const Scores& scores, int part, bool is_first) const {
    constexpr int per_warp = images * most_fused_outputs;
    Sum* all = static_cast<Sum*>(shared_);
    __syncthreads();
    Sum* own = all + warp() * per_warp + threadIdx.x % 32 * 2;
    for (int m = 0; m < ImageFragments; ++m) {
      for (int n = 0; n < output_fragments; ++n) {
        for (int at = 0; at < 4; ++at)
          own[((n * ImageFragments + m) * 2 + at / 2) * 64 + at % 2] = scores[m][n][at];
      }
    }
    __syncthreads();
    for (int index = threadIdx.x; index < per_warp; index += blockDim.x) {
      const int image = index / fragment_columns % images;
      const int output = index / fragment_columns / images * fragment_columns + index % fragment_columns;
      if (image >= image_count_ || output >= shape_.outputs) continue;
      Sum sum = 0;
      for (int other = 0; other < plan_.warps; ++other) sum += all[other * per_warp + index];
      Real& result = work_.results[((first_image_ + image) * work_.parts + part) * shape_.outputs + output];
      result = is_first ? static_cast<Real>(sum) : result + static_cast<Real>(sum);
    }
  }

  const Plan& plan_;
  const Shape& shape_;
  const PatchWork<Real, Tap>& work_;
  void* shared_;
  int* offsets_;  // Of each tap of a chunk, from the patch's corner.
  std::size_t first_image_;
  int image_count_;
  int across_ = shape_.patches_across();
};

template <class Real, class Sum, int ImageFragments, int FilterFragments>
__global__ void __launch_bounds__(32 * most_warps(ImageFragments), ImageFragments == 1 ? LIGHT_BLOCKS : HEAVY_BLOCKS) infer_patches(
    const __grid_constant__ Plan plan,
    const __grid_constant__ PatchWork<Real, TapFor<Real, Sum, ImageFragments>> work) {
  extern __shared__ uint4 shared[];
  PatchBlock<Real, Sum, ImageFragments, FilterFragments>(plan, work, shared).run();
}

}  // namespace cnn

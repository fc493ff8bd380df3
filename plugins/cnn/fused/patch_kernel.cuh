// The convolution and, for few outputs, the dense layer too. A block takes a few images through
// some of the bands.
#pragma once

#include "fused/layers.cuh"
#include "fused/pixel_stage.cuh"

namespace cnn {

template <class Real, class Tap>
struct PatchWork {
  Network<Real> network;
  Packed<Real, Tap> packed;  // Without weights, if they are to be gathered from the network.
  const Real* images;
  std::size_t size;
  int part_tiles;  // A block's share: a band, a group of them, or all.
  unsigned parts;
  // Fused: parts x images x outputs. Otherwise: images x activation_stride, patch by patch.
  Real* results;
  int activation_stride;
};

template <class Form>
class PatchBlock {
  using Real = Form::Real;
  using Sum = Form::Sum;
  using Tap = Form::Tap;

 public:
  using Work = PatchWork<Real, Tap>;

  __device__ PatchBlock(const Plan& plan, const Work& work, char* shared)
      : plan_(plan),
        shape_(plan.shape),
        work_(work),
        shared_(shared),
        stage_(plan, work.images + first_image_ * shape_.pixels(), images_,
               reinterpret_cast<Real*>(shared)) {}

  __device__ void run() {
    const int begin = part_ * work_.part_tiles;
    const int end = min(begin + work_.part_tiles, plan_.tile_count());
    Tile tile = tile_at(begin);
    fetch_pixels(tile, 0);
    find_offsets();
    assay::await_previous_kernel();  // It packs the network.
    fetch_weights(tile);
    fetch_taps(0);
    const Convolution<Form> convolution(plan_, work_.network.filters, stages_taps ? shared<Tap>(plan_.at.taps) : work_.packed.taps, shared<int>(plan_.at.offsets));
    for (int first = begin, band = 0; first < end; first += plan_.band_tiles) {
      typename Form::Scores scores = {};
      const int band_end = min(first + plan_.band_tiles, end);
      for (int index = first; index < band_end; ++index) {
        stage_.wait();
        if (index + 1 < end) stage_.prefetch(after(tile).top * shape_.filter_side, after(tile).left * shape_.filter_side);
        run_tile(convolution, tile, scores);
        if (index == band_end - 1 && plan_.is_fused()) offer(scores);
        __syncthreads();
        tile = after(tile);
        if (index + 1 == end) break;
        fetch_pixels(tile, 0);
        fetch_weights(tile);
        if (plan_.chunks.area() > 1) fetch_taps(0);
      }
      const bool starts_group = band == 0;
      if (++band == plan_.group_bands) band = 0;
      if (plan_.is_fused()) add_offered_scores({first == begin, starts_group, band == 0, band_end == end});
    }
  }

 private:
  static constexpr bool has_banks = Form::image_fragments > 1;
  static constexpr bool has_chunks = Form::steps == 0;
  static constexpr bool stages_taps = has_chunks && !has_banks;

  // Its first bank and patch.
  struct Tile {
    int bank, left, top;
  };

  struct BandPlace {
    bool starts_part, starts_group, ends_group, ends_part;
  };

  template <class T>
  __device__ T* shared(int at) const {
    return reinterpret_cast<T*>(shared_ + at);
  }

  // They are consecutive, as a tile is either one row high or as wide as the image.
  __device__ int patches_in(Tile tile) const {
    return min(plan_.tile_rows, plan_.across - tile.top) *
           min(plan_.tile_columns.value, plan_.across - tile.left);
  }

  __device__ std::size_t first_weight(Tile tile) const {
    const std::size_t earlier = has_banks ? tile.bank / plan_.tile_banks.value : 0;
    return ((earlier * plan_.across + tile.top) * plan_.across + tile.left) * plan_.patch_weights();
  }

  __device__ Tile tile_at(int index) const {
    const int place = has_banks ? index / plan_.bank_tiles : index;
    return {(index - place * plan_.bank_tiles) * plan_.tile_banks.value,
            place % plan_.tiles.columns * plan_.tile_columns.value,
            place / plan_.tiles.columns * plan_.tile_rows};
  }

  __device__ Tile after(Tile tile) const {
    if (has_banks && (tile.bank += plan_.tile_banks.value) < plan_.banks) return tile;
    if ((tile.left += plan_.tile_columns.value) < plan_.across) return {0, tile.left, tile.top};
    return {0, 0, tile.top + plan_.tile_rows};
  }

  __device__ void fetch_pixels(Tile tile, int chunk) {
    const int row = chunk == 0 ? 0 : chunk / plan_.chunks.columns;
    stage_.fetch(tile.top * shape_.filter_side + row * plan_.chunk.rows,
                 tile.left * shape_.filter_side + (chunk - row * plan_.chunks.columns) * plan_.chunk.columns);
  }

  __device__ void fetch_weights(Tile tile) const {
    if (!plan_.is_fused()) return;
    const int skew = first_weight(tile) % (sector_bytes / sizeof(Real));
    if (!has_banks && work_.packed.weights == nullptr) return gather_weights(tile, shared<Real>(plan_.at.weights) + skew);
    const int count = skew + patches_in(tile) * plan_.patch_weights() + fragment_depth * most_fused_outputs;
    fetch_bytes(shared<Real>(plan_.at.weights), work_.packed.weights + first_weight(tile) - skew, count * sizeof(Real));
  }

  __device__ void gather_weights(Tile tile, Real* to) const {
    const int patches = patches_in(tile);
    const int pairs = plan_.patch_weights();
    const Real* from = work_.network.weights + tile.top * plan_.across + tile.left;
    // Eight lanes take consecutive patches, which fill a sector or two.
    for (int pair = threadIdx.x / 8; pair < pairs; pair += blockDim.x / 8) {
      const int filter = plan_.outputs.into(pair);
      const std::size_t row = (pair - filter * shape_.outputs) * shape_.filters + filter;
      for (int patch = threadIdx.x % 8; patch < patches; patch += 8)
        __pipeline_memcpy_async(to + patch * pairs + pair, from + row * plan_.across * plan_.across + patch, sizeof(Real));
    }
    for (int past = threadIdx.x; past < fragment_depth * most_fused_outputs; past += blockDim.x) to[patches * pairs + past] = 0;
  }

  __device__ void fetch_taps(int chunk) const {
    const int count = plan_.steps * 32 * Form::filter_fragments;
    if (stages_taps) fetch_bytes(shared<Tap>(plan_.at.taps), work_.packed.taps + std::size_t{1} * count * chunk, count * sizeof(Tap));
  }

  // A padding tap is zero, and may meet any pixel that has been loaded.
  __device__ void find_offsets() const {
    const int columns = plan_.chunk.columns;
    for (int tap = threadIdx.x; tap < plan_.steps * fragment_depth; tap += blockDim.x)
      shared<int>(plan_.at.offsets)[tap] = tap < plan_.chunk.area() ? tap / columns * plan_.pitch + tap % columns : 0;
    __syncthreads();
  }

  __device__ void run_tile(const Convolution<Form>& convolution, Tile tile, Form::Scores& scores) {
    const int jobs = patches_in(tile) * (has_banks ? plan_.tile_banks.value : 1);
    const Real* weights = shared<Real>(plan_.at.weights) + first_weight(tile) % (sector_bytes / sizeof(Real));
    const int first_patch = tile.top * plan_.across + tile.left;
    const bool shares = stages_taps && plan_.warps_share_job;
    const int chunks = has_chunks ? plan_.chunks.area() : 1;
    // With several chunks there is one round, and warps without a job still meet the barriers.
    for (int job = shares ? 0 : warp_; job < (chunks > 1 ? plan_.warps : jobs); job += plan_.warps) {
      const int patch = has_banks ? plan_.tile_banks.into(job) : job;
      const int bank = has_banks ? tile.bank + job - patch * plan_.tile_banks.value : 0;
      const int filters = shape_.filters - bank * Form::bank;
      const bool is_job = !has_chunks || (job < jobs && filters > 0);
      const int row = plan_.tile_columns.into(patch);
      const Real* corner =
          stage_.pixels() + (row * (plan_.pitch - plan_.tile_columns.value) + patch) * shape_.filter_side;
      typename Form::Sums sums = {};
      for (int chunk = 0; chunk < chunks; ++chunk) {
        if (chunk > 0) {
          __syncthreads();
          fetch_pixels(tile, chunk);
          fetch_taps(chunk);
          stage_.wait();
        }
        if (is_job)
          convolution.add(corner, bank * chunks + chunk, shares ? warp_ : 0, shares ? plan_.warps : 1, sums);
      }
      if constexpr (stages_taps) {
        if (shares && !pool(sums)) return;
      }
      if (!is_job) continue;
      if (plan_.is_fused()) {
        const int first = patch * plan_.tile_filters + (bank - tile.bank) * Form::bank;
        weigh<Form>(sums, weights + first * shape_.outputs, filters, shape_.outputs, scores);
      } else {
        store(sums, (first_patch + patch) * shape_.filters + bank * Form::bank, filters);
      }
    }
  }

  // Where a number of a warp's fragments is exchanged. They are then in the order of their columns'
  // fragments, their rows and their columns.
  __device__ Sum& exchanged(int warp, int m, int n, int at) const {
    const int half = (n * Form::image_fragments + m) * 2 + at / 2;
    return shared<Sum>(plan_.at.exchange)[warp * Form::images * most_fused_outputs + half * 64 + threadIdx.x % 32 * 2 + at % 2];
  }

  template <int Fragments>
  __device__ void offer(const Sum (&numbers)[Form::image_fragments][Fragments][4]) const {
    for (int m = 0; m < Form::image_fragments; ++m) {
      for (int at = 0; at < 4 * Fragments; ++at) exchanged(warp_, m, at / 4, at % 4) = numbers[m][at / 4][at % 4];
    }
  }

  // Adds up the warps' shares of a job, and returns whether this one goes on with it.
  __device__ bool pool(Form::Sums& sums) const {
    offer(sums);
    __syncthreads();
    for (int other = 1; warp_ == 0 && other < plan_.warps; ++other) {
      for (int at = 0; at < 4 * Form::filter_fragments; ++at)
        sums[0][at / 4][at % 4] += exchanged(other, 0, at / 4, at % 4);
    }
    __syncthreads();
    return warp_ == 0;
  }

  __device__ void add_offered_scores(BandPlace place) const {
    constexpr unsigned per_warp = Form::images * most_fused_outputs;
    for (unsigned index = threadIdx.x; index < per_warp; index += blockDim.x) {
      const int image = index / fragment_columns % Form::images;
      const int output = index / fragment_columns / Form::images * fragment_columns + index % fragment_columns;
      if (image >= images_ || output >= shape_.outputs) continue;
      Sum sum = 0;
#pragma unroll
      for (int warp = 0; warp < most_warps(Form::image_fragments); ++warp) {
        if (warp < plan_.warps) sum += shared<Sum>(plan_.at.exchange)[warp * per_warp + index];
      }
      Real& of_group = shared<Real>(plan_.at.totals)[index];
      Real& total = shared<Real>(plan_.at.totals)[per_warp + index];
      if (place.starts_part) total = 0;
      of_group = (place.starts_group ? 0 : of_group) + static_cast<Real>(sum);
      if (place.ends_group || place.ends_part) total += of_group;
      if (place.ends_part)
        work_.results[(part_ * work_.size + first_image_ + image) * shape_.outputs + output] = total;
    }
  }

  __device__ void store(const Form::Sums& sums, int activation, int filters) const {
#pragma unroll
    for (int half = 0; half < 2 * Form::image_fragments; ++half) {
      const int image = half * fragment_rows / 2 + lane_g();
      if (image >= images_) continue;
      Real* to = work_.results + (first_image_ + image) * work_.activation_stride + activation;
#pragma unroll
      for (int step = 0; step < Form::dense_steps; ++step) {
        const int filter = step * fragment_depth + lane_t();
        const Sum sum = sums[half / 2][step / 2][half % 2 * 2 + step % 2];
        if (filter < filters) to[filter] = static_cast<Real>(activated(sum));
      }
    }
  }

  const Plan& plan_;
  const Shape& shape_;
  const Work& work_;
  // The shuffle tells the compiler that all lanes agree.
  int warp_ = __shfl_sync(~0U, static_cast<int>(threadIdx.x / 32), 0);
  int part_ = blockIdx.x % work_.parts;
  std::size_t first_image_ = std::size_t{blockIdx.x / work_.parts} * Form::images;
  int images_ = static_cast<int>(min(work_.size - first_image_, std::size_t{Form::images}));
  char* shared_;
  PixelStage<Real> stage_;
};

template <class Form>
__global__ void __launch_bounds__(32 * most_warps(Form::image_fragments), Form::image_fragments + 1)
    infer_patches(const __grid_constant__ Plan plan,
                  const __grid_constant__ typename PatchBlock<Form>::Work work) {
  extern __shared__ __align__(128) uint4 aligned[];
  PatchBlock<Form>(plan, work, reinterpret_cast<char*>(aligned)).run();
}

}  // namespace cnn

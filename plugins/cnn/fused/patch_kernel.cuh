// The convolution and, for few outputs, the dense layer too. A block takes a few images through
// some of the bands.
#pragma once

#include "fused/network_stage.cuh"
#include "fused/pixel_stage.cuh"
#include "fused/shares.hpp"
#include "fused/warp_sums.cuh"

namespace cnn {

template <class Real, class Tap>
struct PatchWork {
  Network<Real> network;
  Packed<Real, Tap> packed;
  const Real* images;
  std::size_t size;
  Shares shares;
  Real* scores;          // For images that are one block's alone.
  Real* partial_scores;  // parts x images x outputs
  Real* activations;     // Unless it is fused: images x activation_stride, patch by patch.
  int activation_stride;
};

template <class Form>
class PatchBlock {
  using Real = Form::Real;
  using Sum = Form::Sum;
  using Tap = Form::Tap;
  using Tile = cnn::Tile<Form::has_banks>;

 public:
  using Work = PatchWork<Real, Tap>;

  __device__ PatchBlock(const Plan& plan, const Work& work, std::uint64_t* arrival)
      : plan_(plan),
        shape_(plan.shape),
        work_(work),
        stage_(plan, work.images + first_image_ * shape_.pixels(), images_, shared<Real>(0),
               arrival) {}

  __device__ void run() {
    const int begin = part_ * stretch_.part_bands * plan_.band_tiles;
    const int end = min(begin + stretch_.part_bands * plan_.band_tiles, plan_.tile_count());
    Tile tile = Tile::at(plan_, begin);
    network_.find_offsets();
    assay::await_previous_kernel();
    stagger();
    fetch_pixels(tile, 0);
    network_.fetch_weights(tile);
    network_.fetch_taps(0);
    const Convolution<Form> convolution = network_.convolution();
    for (int first = begin, band = 0; first < end; first += plan_.band_tiles) {
      typename Form::Scores scores = {};
      const int band_end = min(first + plan_.band_tiles, end);
      for (int index = first; index < band_end; ++index) {
        stage_.wait();
        run_tile(convolution, tile, scores);
        if (index == band_end - 1 && plan_.is_fused()) across_warps_.offer(scores);
        __syncthreads();
        tile = tile.next(plan_);
        if (index + 1 == end) break;
        fetch_pixels(tile, 0);
        network_.fetch_weights(tile);
        if (plan_.chunks.area() > 1) network_.fetch_taps(0);
      }
      const bool starts_group = band == 0;
      if (++band == plan_.group_bands) band = 0;
      if (plan_.is_fused())
        across_warps_.add_offered_scores({first == begin, starts_group, band == 0, band_end == end},
                                         images_, results_);
    }
  }

 private:
  // Blocks that start together would also compute together, and leave the memory idle meanwhile.
  __device__ void stagger() const {
    if (blockIdx.x >= work_.shares.staggered) return;
    constexpr int bytes_per_cycle = 3600;  // About twice what the fastest memory delivers.
    const long long until = clock64() + blockIdx.x * plan_.shared_bytes / bytes_per_cycle;
    while (clock64() < until) {
    }
  }

  __device__ void fetch_pixels(Tile tile, int chunk) {
    const int row = chunk == 0 ? 0 : chunk / plan_.chunks.columns;
    stage_.fetch(tile.top * shape_.filter_side + row * plan_.chunk.rows,
                 tile.left * shape_.filter_side +
                     (chunk - row * plan_.chunks.columns) * plan_.chunk.columns);
  }

  __device__ void run_tile(const Convolution<Form>& convolution, Tile tile, Form::Scores& scores) {
    const int jobs = tile.patches(plan_) * (Form::has_banks ? plan_.tile_banks.value : 1);
    const Real* weights = network_.weights(tile);
    const bool shares = Form::stages_taps && plan_.warps_share_job;
    const int chunks = Form::has_chunks ? plan_.chunks.area() : 1;
    // With several chunks there is one round, and warps without a job still meet the barriers.
    for (int job = shares ? 0 : warp_; job < (chunks > 1 ? plan_.warps : jobs);
         job += plan_.warps) {
      const int patch = Form::has_banks ? plan_.tile_banks.into(job) : job;
      const int bank = Form::has_banks ? tile.bank + job - patch * plan_.tile_banks.value : 0;
      const int filters = shape_.filters - bank * Form::bank;
      const bool is_job = !Form::has_chunks || (job < jobs && filters > 0);
      const int row = plan_.tile_columns.into(patch);
      const Real* corner =
          stage_.pixels() +
          (row * (plan_.pitch - plan_.tile_columns.value) + patch) * shape_.filter_side;
      typename Form::Sums sums = {};
      for (int chunk = 0; chunk < chunks; ++chunk) {
        if (chunk > 0) {
          __syncthreads();
          fetch_pixels(tile, chunk);
          network_.fetch_taps(chunk);
          stage_.wait();
        }
        if (is_job)
          convolution.add(corner, bank * chunks + chunk, shares ? warp_ : 0,
                          shares ? plan_.warps : 1, sums);
      }
      if constexpr (Form::stages_taps) {
        if (shares && !across_warps_.pool(sums)) return;
      }
      if (!is_job) continue;
      if (plan_.is_fused()) {
        const int first = patch * plan_.tile_filters + (bank - tile.bank) * Form::bank;
        weigh<Form>(sums, weights + first * shape_.outputs, filters, shape_.outputs, scores);
      } else {
        store(sums, (tile.first_patch(plan_) + patch) * shape_.filters + bank * Form::bank,
              filters);
      }
    }
  }

  __device__ void store(const Form::Sums& sums, int activation, int filters) const {
#pragma unroll
    for (int half = 0; half < 2 * Form::image_fragments; ++half) {
      const int image = half * fragment_rows / 2 + lane_g();
      if (image >= images_) continue;
      Real* to = work_.activations + (first_image_ + image) * work_.activation_stride + activation;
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
  Stretch stretch_ = work_.shares.of_block(blockIdx.x);
  int part_ = (blockIdx.x - stretch_.first_block) % stretch_.parts;
  std::size_t first_image_ =
      stretch_.first_image +
      std::size_t{(blockIdx.x - stretch_.first_block) / stretch_.parts} * Form::images;
  Real* results_ = (stretch_.parts == 1 ? work_.scores : work_.partial_scores) +
                   (part_ * work_.size + first_image_) * shape_.outputs;
  int images_ = static_cast<int>(min(work_.size - first_image_, std::size_t{Form::images}));
  NetworkStage<Form> network_{plan_, work_.network, work_.packed};
  WarpSums<Form> across_warps_{plan_, warp_};
  PixelStage<Real> stage_;
};

template <class Form>
__global__ void __launch_bounds__(32 * most_warps, Form::has_banks ? 3 : 4)
    infer_patches(const __grid_constant__ Plan plan,
                  const __grid_constant__ typename PatchBlock<Form>::Work work) {
  __shared__ std::uint64_t arrival;
  PatchBlock<Form>(plan, work, &arrival).run();
}

}  // namespace cnn

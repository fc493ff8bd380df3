// Adding up the fragments of a block's warps.
#pragma once

#include "fused/layers.cuh"
#include "fused/tile.cuh"

namespace cnn {

struct BandPlace {
  bool starts_part, starts_group, ends_group, ends_part;
};

template <class Form>
class WarpSums {
  using Real = Form::Real;
  using Sum = Form::Sum;

 public:
  __device__ WarpSums(const Plan& plan, int warp) : plan_(plan), warp_(warp) {}

  template <int Fragments>
  __device__ void offer(const Sum (&numbers)[Form::image_fragments][Fragments][4]) const {
    for (int m = 0; m < Form::image_fragments; ++m) {
      for (int at = 0; at < 4 * Fragments; ++at)
        exchanged(warp_, m, at / 4, at % 4) = numbers[m][at / 4][at % 4];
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

  // Follows a barrier. The results are written at the end of a part.
  __device__ void add_offered_scores(BandPlace place, int images, Real* results) const {
    constexpr unsigned per_warp = Form::images * most_fused_outputs;
    for (unsigned index = threadIdx.x; index < per_warp; index += blockDim.x) {
      const int image = index / fragment_columns % Form::images;
      const int output =
          index / fragment_columns / Form::images * fragment_columns + index % fragment_columns;
      if (image >= images || output >= plan_.shape.outputs) continue;
      Sum sum = 0;
#pragma unroll
      for (int warp = 0; warp < most_warps; ++warp) {
        if (warp < plan_.warps) sum += shared<Sum>(plan_.at.exchange)[warp * per_warp + index];
      }
      Real& of_group = shared<Real>(plan_.at.totals)[index];
      Real& total = shared<Real>(plan_.at.totals)[per_warp + index];
      if (place.starts_part) total = 0;
      of_group = (place.starts_group ? 0 : of_group) + static_cast<Real>(sum);
      if (place.ends_group || place.ends_part) total += of_group;
      if (place.ends_part) results[image * plan_.shape.outputs + output] = total;
    }
  }

 private:
  // Where a number of a warp's fragments is exchanged. They are then in the order of their columns'
  // fragments, their rows and their columns.
  __device__ Sum& exchanged(int warp, int m, int n, int at) const {
    const int half = (n * Form::image_fragments + m) * 2 + at / 2;
    return shared<Sum>(plan_.at.exchange)[warp * Form::images * most_fused_outputs + half * 64 +
                                          threadIdx.x % 32 * 2 + at % 2];
  }

  const Plan& plan_;
  int warp_;
};

}  // namespace cnn

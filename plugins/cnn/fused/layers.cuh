// A warp's two layers, for one patch of all its block's images. Both are matrix products whose rows
// are the images, so the activations go from one to the other in registers.
#pragma once

#include "fused/packing.cuh"

namespace cnn {

// What a kernel is compiled for. Steps is the plan's, if the taps are to stay in registers, or 0.
template <class RealType, class SumType, int ImageFragments, int FilterFragments, int Steps = 0>
struct Form {
  using Real = RealType;
  using Sum = SumType;
  // With few filters, converting a tap for every patch would take as long as using it.
  using Tap = std::conditional_t<ImageFragments == 1, Sum, Real>;

  static constexpr int image_fragments = ImageFragments;
  static constexpr int filter_fragments = FilterFragments;
  static constexpr int steps = Steps;
  static constexpr bool has_banks = ImageFragments > 1;
  static constexpr bool has_chunks = Steps == 0;
  static constexpr bool stages_taps = has_chunks && !has_banks;
  static constexpr int images = ImageFragments * fragment_rows;
  static constexpr int bank = FilterFragments * fragment_columns;
  static constexpr int dense_steps = bank / fragment_depth;
  static constexpr int output_fragments = most_fused_outputs / fragment_columns;

  using Sums = Sum[ImageFragments][FilterFragments][4];
  using Scores = Sum[ImageFragments][output_fragments][4];
};

template <class Form>
class Convolution {
  using Real = Form::Real;
  using Sum = Form::Sum;

 public:
  // `offsets` has each tap's distance from the corner of a patch. Taps that are held come from
  // `filters`. Otherwise `taps` are packed: with few filters, only those of the chunk at hand.
  __device__ Convolution(const Plan& plan, const Real* filters, const Form::Tap* taps,
                         const int* offsets)
      : plan_(plan),
        taps_(reinterpret_cast<const Taps*>(taps) + threadIdx.x % 32),
        offsets_(offsets + lane_t()) {
    for (int step = 0; step < Form::steps; ++step) {
      const int tap = step * fragment_depth + lane_t();
      held_[step].offset = offset_for(step);
      for (int n = 0; n < Form::filter_fragments; ++n) {
        const int filter = n * fragment_columns + filter_in_column(lane_g());
        const bool is_there = tap < plan.shape.taps() && filter < plan.shape.filters;
        held_[step].taps.of[n] = is_there ? filters[filter * plan.shape.taps() + tap] : 0;
      }
    }
  }

  // Adds every `stride`-th step of a chunk, from `first` on.
  __device__ void add(const Real* corner, int chunk, int first, int stride,
                      Form::Sums& sums) const {
    if constexpr (Form::steps > 0) {
#pragma unroll
      for (const Operand& held : held_) add_step(corner, held, sums);
    } else {
      const Taps* taps =
          Form::image_fragments == 1 ? taps_ : taps_ + std::size_t{32} * plan_.steps * chunk;
      const int last = plan_.steps - 1;
      Operand next = operand(taps, min(first, last));
#pragma unroll 2
      for (int step = first; step <= last; step += stride) {
        const Operand now = next;
        next = operand(taps, min(step + stride, last));
        add_step(corner, now, sums);
      }
    }
  }

 private:
  struct alignas(Form::filter_fragments * sizeof(typename Form::Tap)) Taps {
    Form::Tap of[Form::filter_fragments];
  };

  struct Operand {
    Taps taps;
    int offset;
  };

  __device__ int offset_for(int step) const {
    return offsets_[step * fragment_depth] + lane_g() * plan_.image_stride;
  }

  __device__ Operand operand(const Taps* taps, int step) const {
    return {taps[step * 32], offset_for(step)};
  }

  __device__ void add_step(const Real* corner, const Operand& operand, Form::Sums& sums) const {
    const int stride = plan_.image_stride;
    Left<Sum> lefts[Form::image_fragments];
    for (int m = 0; m < Form::image_fragments; ++m)
      lefts[m] = load_left<Sum>(corner + m * fragment_rows * stride + operand.offset, stride);
    for (int n = 0; n < Form::filter_fragments; ++n) {
      const Right<Sum> right{static_cast<Sum>(operand.taps.of[n])};
      for (int m = 0; m < Form::image_fragments; ++m) multiply_add(sums[m][n], lefts[m], right);
    }
  }

  const Plan& plan_;
  const Taps* taps_;
  const int* offsets_;
  Operand held_[Form::steps > 0 ? Form::steps : 1];
};

// By the sign bit, which leaves the float64 units to the products.
template <class Sum>
__device__ Sum activated(Sum sum) {
  return signbit(sum) ? 0 : sum;
}

// `weights` are the bank's, and `filters` is how many there are from it on. Weights past the last
// filter meet zeros, and those past the last output make unused sums.
template <class Form>
__device__ void weigh(const typename Form::Sums& sums, const typename Form::Real* weights,
                      int filters, int outputs, typename Form::Scores& scores) {
  using Sum = Form::Sum;
  weights += lane_t() * outputs + lane_g();
#pragma unroll
  for (int step = 0; step < Form::dense_steps; ++step, weights += fragment_depth * outputs) {
    if (step > 0 && step * fragment_depth >= filters) break;
    Left<Sum> lefts[Form::image_fragments];
    for (int m = 0; m < Form::image_fragments; ++m) {
      const Sum* pair = &sums[m][step / 2][step % 2];
      lefts[m] = {activated(pair[0]), activated(pair[2])};
    }
#pragma unroll
    for (int n = 0; n < Form::output_fragments; ++n) {
      if (Form::image_fragments > 1 && n * fragment_columns >= outputs) break;
      const Right<Sum> right{static_cast<Sum>(weights[n * fragment_columns])};
      for (int m = 0; m < Form::image_fragments; ++m) multiply_add(scores[m][n], lefts[m], right);
    }
  }
}

}  // namespace cnn

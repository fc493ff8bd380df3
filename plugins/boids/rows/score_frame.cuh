// A pair's score is its squared distance minus the squared radius.
#pragma once

#include "rows/bins.cuh"
#include "rows/tensor_ops.cuh"

namespace boids {

// Coordinates around the group's centre, scaled so that a boid and a neighbour together are at most
// `extent` from it. All rounding in a score near zero then adds up to less than 2. The tensor cores
// of other cards than Hopper may keep a bit less while they add.
class ScoreFrame {
 public:
  __device__ ScoreFrame(const Box& box, float reach)
      : scale_(scale_for(sqrtf(squared_distance(box.low, box.high)) + reach)),
        shift_{(box.low.x + box.high.x) * -0.5F * scale_, (box.low.y + box.high.y) * -0.5F * scale_,
               (box.low.z + box.high.z) * -0.5F * scale_} {}

  // A score is the product of a boid's row and a candidate's column, of 16 float16 values each:
  //   boid:       -2x -2x  -2y -2y  -2z -2z  U U  |  -2x' -2x'  -2y' -2y'  -2z' -2z'  c c'
  //   candidate:    x  x'    y  y'    z  z'  n n' |    x    x'    y    y'    z    z'  U U
  // A prime marks what float16 left over. n is |candidate|^2 / U, and c is (|boid|^2 - r^2) / U.
  static constexpr float unit = 32768;

  // The two halves of the column. The padding's infinities make scores that are positive NaNs.
  __device__ void candidate_halves(Vec3 position, uint4& first, uint4& second) const {
    const Vec3 p = local(position);
    const uint4 halves{split_into_halves(p.x), split_into_halves(p.y), split_into_halves(p.z),
                       split_into_halves(squared_length(p) * (1 / unit))};
    first = halves;
    second = {halves.x, halves.y, halves.z, pair_of_halves(unit, unit)};
  }

  // The two halves of the row.
  __device__ void boid_halves(Vec3 position, float radius_squared, uint4& first,
                              uint4& second) const {
    const Vec3 p = local(position);
    const std::uint32_t x = split_into_halves(-2 * p.x);
    const std::uint32_t y = split_into_halves(-2 * p.y);
    const std::uint32_t z = split_into_halves(-2 * p.z);
    const auto twice = [](std::uint32_t pair, int half) {
      return __byte_perm(pair, 0, half == 0 ? 0x1010 : 0x3232);
    };
    const float constant = fmaf(-radius_squared, scale_ * scale_, squared_length(p));
    first = {twice(x, 0), twice(y, 0), twice(z, 0), pair_of_halves(unit, unit)};
    second = {twice(x, 1), twice(y, 1), twice(z, 1), split_into_halves(constant * (1 / unit))};
  }

 private:
#if __CUDA_ARCH__ == 900
  static constexpr float extent = 700;
#else
  static constexpr float extent = 490;
#endif

  __device__ static float scale_for(float length) {
    return __fdividef(extent, length);
  }

  __device__ Vec3 local(Vec3 p) const {
    return {fmaf(p.x, scale_, shift_.x), fmaf(p.y, scale_, shift_.y), fmaf(p.z, scale_, shift_.z)};
  }

  float scale_;
  Vec3 shift_;
};

}  // namespace boids

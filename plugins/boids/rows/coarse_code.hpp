// Positions in four bytes, which is enough to rule out most candidates.
#pragma once

#include "cells.hpp"

namespace boids {

class CoarseCode {
 public:
  explicit CoarseCode(const Rules& rules)
      : steps_per_length_(std::ldexp(1.0F, std::ilogb(96 / rules.largest_radius))),
        limit_(static_cast<int>(std::pow(reach_of(rules) * steps_per_length_ + 3, 2)) + 1) {}

  // x + 2^8 y + 2^16 z, in steps of which a radius has 48 to 96. The sum may wrap.
  ASSAY_HOST_DEVICE std::uint32_t of(Vec3 p) const {
    const auto steps = [&](float coordinate) {
      return static_cast<std::uint32_t>(static_cast<int>(rintf(coordinate * steps_per_length_)));
    };
    return steps(p.x) + (steps(p.y) << 8) + (steps(p.z) << 16);
  }

  // Negative for all neighbours, and for few others. For neighbours, the signed bytes of the
  // difference are their offset: rounding and borrows add an error of at most (1, 2, 2, 1).
  ASSAY_HOST_DEVICE int excess(std::uint32_t one, std::uint32_t other) const {
    const auto difference = static_cast<int>(other - one);
#ifdef __CUDA_ARCH__
    return __dp4a(difference, difference, ~limit_);
#else
    int squared = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      squared += static_cast<std::int8_t>(difference >> shift) *
                 static_cast<std::int8_t>(difference >> shift);
    }
    return squared + ~limit_;
#endif
  }

 private:
  float steps_per_length_;
  int limit_;
};

}  // namespace boids

// Sums the neighbours of eight boids at once, one in each SIMD lane.
#pragma once

#include "rows/row_grid.hpp"

#include <utility>

namespace boids {

struct Member {
  Boid boid;
  std::uint32_t id;
};

class SimdGroup {
 public:
  static constexpr int lanes = 8;

  // Spare lanes repeat the last member.
  SimdGroup(const Rules& rules, std::span<const Member> members) : rules_(rules) {
    for (int lane = 0; lane < lanes; ++lane) {
      const Vec3 position = members[std::min<std::size_t>(lane, members.size() - 1)].boid.position;
      const Vec3 bias = position_bias(rules, position);
      for (int axis = 0; axis < 3; ++axis) {
        position_[axis][lane] = position[axis];
        bias_[axis][lane] = bias[axis];
      }
    }
  }

  Box box() const {
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int axis = 0; axis < 3; ++axis) {
      for (int lane = 0; lane < lanes; ++lane) {
        low[axis] = std::min(low[axis], position_[axis][lane]);
        high[axis] = std::max(high[axis], position_[axis][lane]);
      }
    }
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
  }

  // Most candidates are near no lane, so they are only listed here, and summed later.
  void meet(std::span<const Member> others) {
    const float limit = rules_.largest_radius * rules_.largest_radius;
    std::size_t listed = listed_;
    for (const Member& other : others) {
      Floats distances;
      measure(other.boid.position, distances);
      const auto near = reinterpret_cast<Longs>(distances < limit);
      list_[listed] = &other.boid;
      listed += (near[0] | near[1] | near[2] | near[3]) != 0 ? 1 : 0;
      if (listed == most_in_32_bits) sum(std::exchange(listed, 0));
    }
    listed_ = listed;
  }

  // Call it before the two below.
  void finish() { sum(std::exchange(listed_, 0)); }

  Boid next(int lane, const Boid& boid) const {
    return stepped(rules_, boid, {{own_word(lane, 0), own_word(lane, 1), own_word(lane, 2)}},
                   wide_[lane]);
  }
  Counts counts(int lane) const { return wide_[lane].others(); }

 private:
  using Floats = float __attribute__((vector_size(lanes * 4)));
  using Integers = std::uint32_t __attribute__((vector_size(lanes * 4)));
  using Longs = std::uint64_t __attribute__((vector_size(lanes * 4)));

  std::uint32_t own_word(int lane, int axis) const {
    return bits_of(position_[axis][lane] + bias_[axis][lane]);
  }

  void measure(Vec3 p, Floats& squared_distances) const {
#pragma omp simd
    for (int lane = 0; lane < lanes; ++lane) {
      squared_distances[lane] =
          squared_distance({position_[0][lane], position_[1][lane], position_[2][lane]}, p);
    }
  }

  void sum(std::size_t listed) {
    const Floats velocity_bias = Floats{} + rounding_bias * rules_.velocity_quantum;
    Integers sums[rule_count][3] = {};
    Integers counts[rule_count] = {};
    for (const Boid* other : std::span(list_, listed)) {
      Floats distances;
      measure(other->position, distances);
#pragma GCC unroll 3
      for (int rule = 0; rule < rule_count; ++rule) {
        const auto within = reinterpret_cast<Integers>(distances < rules_.radius_squared[rule]);
        counts[rule] -= within;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
          sums[rule][axis] += within & reinterpret_cast<Integers>(
                                           rule == alignment ? other->velocity[axis] + velocity_bias
                                                             : other->position[axis] + bias_[axis]);
        }
      }
    }
    for (int rule = 0; rule < rule_count; ++rule) {
      for (int lane = 0; lane < lanes; ++lane) {
        wide_[lane].count[rule] += counts[rule][lane];
        for (int axis = 0; axis < 3; ++axis) {
          // Only the sum of the differences from an origin fits in 32 bits.
          const std::uint64_t origins =
              std::uint64_t{counts[rule][lane]} *
              (rule == alignment ? bits_of(velocity_bias[0]) : own_word(lane, axis));
          wide_[lane].of[rule][axis] +=
              origins + static_cast<std::int32_t>(sums[rule][axis][lane] - origins);
        }
      }
    }
  }

  const Rules& rules_;
  Floats position_[3];
  Floats bias_[3];
  Sums<std::uint64_t> wide_[lanes]{};
  const Boid* list_[most_in_32_bits];
  std::size_t listed_ = 0;
};

}  // namespace boids

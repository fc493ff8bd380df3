// Sums the neighbours of eight boids at once, one in each SIMD lane.
#pragma once

#include "rows/row_grid.hpp"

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

  void meet(std::span<const Member> others) {
    while (!others.empty()) {
      if (room_ == 0) widen();
      const std::size_t count = std::min(room_, others.size());
      add(others.first(count));
      others = others.subspan(count);
      room_ -= count;
    }
  }

  // Moves the 32-bit sums into the 64-bit ones. Call it before the two below.
  void widen() {
    const std::uint32_t at_rest = velocity_words(rules_, {0, 0, 0}).of[0];
    for (int rule = 0; rule < rule_count; ++rule) {
      for (int lane = 0; lane < lanes; ++lane) {
        const std::uint32_t count = narrow_.count[rule][lane];
        wide_[lane].count[rule] += count;
        for (int axis = 0; axis < 3; ++axis) {
          const std::uint64_t origins =
              std::uint64_t{count} * (rule == alignment ? at_rest : own_word(lane, axis));
          wide_[lane].of[rule][axis] +=
              origins + static_cast<std::int32_t>(narrow_.of[rule][axis][lane] - origins);
        }
      }
    }
    narrow_ = {};
    room_ = most_in_32_bits;
  }

  Boid next(int lane, const Boid& boid) const {
    return stepped(rules_, boid, {{own_word(lane, 0), own_word(lane, 1), own_word(lane, 2)}},
                   wide_[lane]);
  }
  Counts counts(int lane) const { return wide_[lane].others(); }

 private:
  using Floats = float __attribute__((vector_size(lanes * 4)));
  using Integers = std::uint32_t __attribute__((vector_size(lanes * 4)));

  struct NarrowSums {
    Integers of[rule_count][3];
    Integers count[rule_count];
  };

  std::uint32_t own_word(int lane, int axis) const {
    return bits_of(position_[axis][lane] + bias_[axis][lane]);
  }

  void add(std::span<const Member> others) {
    NarrowSums sums = narrow_;
    for (const Member& other : others) {
      const auto [p, v] = other.boid;
      const Floats offset[3] = {p.x - position_[0], p.y - position_[1], p.z - position_[2]};
      Floats distance_squared;
#pragma omp simd
      for (int lane = 0; lane < lanes; ++lane) {
        distance_squared[lane] =
            squared_length({offset[0][lane], offset[1][lane], offset[2][lane]});
      }
      const Words moving = velocity_words(rules_, v);
#pragma GCC unroll 3
      for (int rule = 0; rule < rule_count; ++rule) {
        const auto within =
            reinterpret_cast<Integers>(distance_squared < rules_.radius_squared[rule]);
        sums.count[rule] -= within;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
          sums.of[rule][axis] += rule == alignment
                                     ? within & moving.of[axis]
                                     : within & reinterpret_cast<Integers>(p[axis] + bias_[axis]);
        }
      }
    }
    narrow_ = sums;
  }

  const Rules& rules_;
  Floats position_[3];
  Floats bias_[3];
  NarrowSums narrow_{};
  Sums<std::uint64_t> wide_[lanes]{};
  std::size_t room_ = most_in_32_bits;
};

}  // namespace boids

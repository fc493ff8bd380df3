// One boid's step, in arithmetic that gives the same bits on every device and in every order of
// the neighbours: positions and velocities are rounded to fixed point and summed as integers.
// It must be compiled without the contraction of a * b + c.
#pragma once

#include "flock.hpp"

#include <cmath>
#include <cstring>
#include <span>
#include <type_traits>

namespace boids {

struct Rules : Settings {
  // The starting velocities may be above the top speed: `largest_at_start` is their largest
  // component. Throws if the settings are beyond what float32 and the fixed point can resolve.
  Rules(const Settings& settings, float largest_at_start = 0);

  float largest_radius;
  float largest_component;  // Of any velocity in the run.
  float radius_squared[rule_count] = {radius[0] * radius[0], radius[1] * radius[1],
                                      radius[2] * radius[2]};
  // Powers of two. An offset within a radius, or a velocity, is under 0.8 * 2^22 of them.
  float position_quantum;
  float velocity_quantum;
  float quanta_per_length;
};

float largest_component(std::span<const Vec3> vectors);

// How many boids can be summed in 32 bits.
constexpr std::uint32_t most_in_32_bits = 511;

// The floats around this are the integers, so adding it rounds, and the sum's bits count in ones.
constexpr float rounding_bias = 0x1.8p23F;

ASSAY_HOST_DEVICE inline std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

ASSAY_HOST_DEVICE inline float squared_length(Vec3 v) {
  return fmaf(v.z, v.z, fmaf(v.y, v.y, v.x * v.x));
}

ASSAY_HOST_DEVICE inline float squared_distance(Vec3 a, Vec3 b) {
  return squared_length({b.x - a.x, b.y - a.y, b.z - a.z});
}

// Each component in quanta, plus a constant.
struct Words {
  std::uint32_t of[3];
};

ASSAY_HOST_DEVICE inline Words words_of(Vec3 value, Vec3 bias) {
  return {{bits_of(value.x + bias.x), bits_of(value.y + bias.y), bits_of(value.z + bias.z)}};
}

ASSAY_HOST_DEVICE inline Words velocity_words(const Rules& rules, Vec3 velocity) {
  const float bias = rounding_bias * rules.velocity_quantum;
  return words_of(velocity, {bias, bias, bias});
}

// For the words of positions within a radius of `centre`. It is an even number of quanta, so
// that ties round alike for every centre.
ASSAY_HOST_DEVICE inline Vec3 position_bias(const Rules& rules, Vec3 centre) {
  const auto bias = [&](float coordinate) {
    return rintf((rounding_bias - coordinate * rules.quanta_per_length) * 0.5F) *
           (2 * rules.position_quantum);
  };
  return {bias(centre.x), bias(centre.y), bias(centre.z)};
}

// As one predicated instruction, where the compiler would branch or select.
template <class Word>
ASSAY_HOST_DEVICE void increase_if(bool wanted, Word& sum, std::uint32_t term) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof sum == sizeof term) {
    asm("{.reg .pred p; setp.ne.b32 p, %2, 0; @p add.u32 %0, %0, %1;}"
        : "+r"(sum)
        : "r"(term), "r"(int{wanted}));
    return;
  }
#endif
  sum += wanted ? term : 0;
}

// Over the boids within each rule's radius, the boid itself included: position words for cohesion
// and separation, velocity words for alignment. Word is unsigned, and the sums may wrap.
template <class Word>
struct Sums {
  Word of[rule_count][3];
  std::uint32_t count[rule_count];

  ASSAY_HOST_DEVICE void add(Rule rule, Words words) {
    for (int axis = 0; axis < 3; ++axis) of[rule][axis] += words.of[axis];
    ++count[rule];
  }
  ASSAY_HOST_DEVICE void add_if(bool wanted, Rule rule, Words words) {
    for (int axis = 0; axis < 3; ++axis) increase_if(wanted, of[rule][axis], words.of[axis]);
    increase_if(wanted, count[rule], 1);
  }
  ASSAY_HOST_DEVICE Counts others() const { return {{count[0] - 1, count[1] - 1, count[2] - 1}}; }
};

ASSAY_HOST_DEVICE inline float wrapped(float coordinate, float scene_scale) {
  return coordinate < -scene_scale  ? scene_scale
         : coordinate > scene_scale ? -scene_scale
                                    : coordinate;
}

// The boid one step later. `own` is its position in the words that were summed.
template <class Word>
ASSAY_HOST_DEVICE Boid stepped(const Rules& rules, const Boid& boid, Words own,
                               const Sums<Word>& sums) {
  const Counts others = sums.others();
  const auto mean_weight = [&](Rule rule, float quantum) {
    return others.of[rule] == 0
               ? 0
               : rules.weight[rule] * quantum / static_cast<float>(others.of[rule]);
  };
  const float weights[rule_count] = {mean_weight(cohesion, rules.position_quantum),
                                     -rules.weight[separation] * rules.position_quantum,
                                     mean_weight(alignment, rules.velocity_quantum)};
  const Words moving = velocity_words(rules, boid.velocity);
  const Words at_rest = velocity_words(rules, {0, 0, 0});
  const auto steered = [&](int axis) {
    float velocity = boid.velocity[axis];
    for (int rule = 0; rule < rule_count; ++rule) {
      const Word self = (rule == alignment ? moving : own).of[axis];
      const Word origin = (rule == alignment ? at_rest : own).of[axis];
      const auto quanta = static_cast<std::make_signed_t<Word>>(sums.of[rule][axis] - self -
                                                                origin * others.of[rule]);
      velocity = fmaf(weights[rule], static_cast<float>(quanta), velocity);
    }
    return velocity;
  };
  Vec3 v{steered(0), steered(1), steered(2)};
  const float speed_squared = squared_length(v);
  if (speed_squared > rules.max_speed * rules.max_speed) {
    const float brake = rules.max_speed / sqrtf(speed_squared);
    v = {v.x * brake, v.y * brake, v.z * brake};
  }
  const auto moved = [&](int axis) {
    return wrapped(fmaf(rules.dt, v[axis], boid.position[axis]), rules.scene_scale);
  };
  return {{moved(0), moved(1), moved(2)}, v};
}

// Sums the neighbours of one boid. It must meet each of them, and itself, exactly once.
template <class Word>
class Neighbourhood {
 public:
  ASSAY_HOST_DEVICE Neighbourhood(const Rules& rules, const Boid& boid)
      : rules_(rules), boid_(boid), bias_(position_bias(rules, boid.position)) {}

  // The velocity is read only if it is needed.
  ASSAY_HOST_DEVICE void meet(Vec3 position, const Vec3& velocity) {
    const float distance_squared = squared_distance(boid_.position, position);
    const auto within = [&](Rule rule) { return distance_squared < rules_.radius_squared[rule]; };
    if (within(cohesion)) sums_.add(cohesion, words_of(position, bias_));
    if (within(separation)) sums_.add(separation, words_of(position, bias_));
    if (within(alignment)) sums_.add(alignment, velocity_words(rules_, velocity));
  }

  // For a boid that is probably near: its velocity is read at once, beside its position.
  ASSAY_HOST_DEVICE void meet_without_branches(const Boid& other) {
    const float distance_squared = squared_distance(boid_.position, other.position);
    const Words where = words_of(other.position, bias_);
    const Words moving = velocity_words(rules_, other.velocity);
    for (const Rule rule : {cohesion, separation, alignment}) {
      sums_.add_if(distance_squared < rules_.radius_squared[rule], rule,
                   rule == alignment ? moving : where);
    }
  }

  // Where several threads have shared the meetings: total(part) must add up their parts.
  template <class Total>
  ASSAY_HOST_DEVICE void pool(Total total) {
    for (int rule = 0; rule < rule_count; ++rule) {
      for (Word& sum : sums_.of[rule]) sum = total(sum);
      sums_.count[rule] = total(sums_.count[rule]);
    }
  }

  ASSAY_HOST_DEVICE Boid next() const {
    return stepped(rules_, boid_, words_of(boid_.position, bias_), sums_);
  }
  ASSAY_HOST_DEVICE Counts counts() const { return sums_.others(); }
  ASSAY_HOST_DEVICE bool fits_32_bits() const {
    static_assert((most_in_32_bits & (most_in_32_bits + 1)) == 0);
    return (sums_.count[0] | sums_.count[1] | sums_.count[2]) <= most_in_32_bits;
  }

 private:
  const Rules& rules_;
  Boid boid_;
  Vec3 bias_;
  Sums<Word> sums_{};
};

}  // namespace boids

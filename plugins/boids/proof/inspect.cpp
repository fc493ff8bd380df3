#include "proof/inspect.hpp"

#include "proof/reference.hpp"

#include <assay/failure.hpp>
#include <assay/support/random.hpp>

#include <algorithm>
#include <cfloat>
#include <exception>
#include <iomanip>
#include <memory>

namespace boids {
namespace {

template <class Vector>
std::string shown(const Vector& v) {
  std::ostringstream text;
  text << std::setprecision(9) << '(' << v[0] << ", " << v[1] << ", " << v[2] << ')';
  return text.str();
}

template <class... Parts>
[[noreturn]] void fail(const LoggedStep& step, std::uint32_t id, const Parts&... parts) {
  throw assay::Wrong("in step ", step.number, ", boid ", id, ' ', parts...);
}

// The sum of inspect(index), which threads share. Throws what the lowest index throws.
template <class Inspect>
std::uint64_t inspect_each(std::size_t count, Inspect inspect) {
  constexpr std::size_t part = 1 << 15;
  std::vector<std::exception_ptr> faults(count / part + 1);
  std::uint64_t sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum) if (count > part)
  for (std::size_t first = 0; first < count; first += part) {
    try {
      for (std::size_t index = first; index < std::min(first + part, count); ++index) {
        sum += inspect(index);
      }
    } catch (...) {
      faults[first / part] = std::current_exception();
    }
  }
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  return sum;
}

// Holds for every boid: its speed is within the limit, and it has moved by its new velocity, which
// also shows that it is the same boid. Returns the number of borderline crossings.
int inspect_move(const Rules& rules, const LoggedStep& step, std::uint32_t id) {
  const Vec3 from = step.before.positions[id];
  const auto [to, v] = ConstFlock(step.after)[id];
  const double speed = std::sqrt(double{v.x} * v.x + double{v.y} * v.y + double{v.z} * v.z);
  if (std::isnan(speed) || speed > rules.max_speed * (1 + 1e-6))
    fail(step, id, "has speed ", speed);
  int borderline = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double stride = double{rules.dt} * v[axis];
    const double aim = from[axis] + stride;
    const double rounding = FLT_EPSILON * (std::abs(aim) + std::abs(stride)) + FLT_MIN;
    const double overshoot = std::abs(aim) - rules.scene_scale;
    const bool arrived =
        std::abs(to[axis] - aim) <= rounding && std::abs(to[axis]) <= rules.scene_scale;
    const bool wrapped = to[axis] == std::copysign(double{rules.scene_scale}, -aim);
    const bool close = stride != 0 && std::abs(overshoot) <= rounding;
    if (close) ++borderline;
    if (close ? arrived || wrapped : overshoot > 0 ? wrapped : arrived) continue;
    fail(step, id, "went from ", shown(from), " to ", shown(to), " at velocity ", shown(v));
  }
  return borderline;
}

// One boid from each of `most_compared` equal runs of ids, or all of them.
std::vector<Tagged> sample_of(const Vec3* positions, std::size_t boids, assay::Random random) {
  std::vector<Tagged> sample(std::min<std::size_t>(boids, most_compared));
  for (std::size_t run = 0; run < sample.size(); ++run) {
    const std::size_t begin = boids * run / sample.size();
    const std::size_t end = boids * (run + 1) / sample.size();
    const auto id = static_cast<std::uint32_t>(begin + random.below(end - begin));
    sample[run] = {positions[id], id};
  }
  return sample;
}

// All pairs, less those that one coordinate alone puts out of range: the sample is halved along
// each axis in turn, and a half keeps the candidates near its own interval.
struct Comparison {
  const Rules& rules;
  ConstFlock flock;

  void run(std::span<Tagged> sample, std::span<const Tagged> candidates, Expectation* expected,
           int axis) const {
    constexpr std::size_t few = 8;
    if (sample.size() <= few) {
      for (const Tagged& boid : sample) *expected++ = expect(rules, flock, boid.id, candidates);
      return;
    }
    const auto coordinate = [&](const Tagged& boid) { return boid.position[axis]; };
    const std::size_t middle = sample.size() / 2;
    std::ranges::nth_element(sample, sample.begin() + middle, {}, coordinate);
    for (const std::span<Tagged> half : {sample.first(middle), sample.subspan(middle)}) {
      Expectation* const for_half = expected + (half.data() - sample.data());
#pragma omp task if (sample.size() > 256) default(shared) firstprivate(half, for_half)
      {
        const auto room = std::make_unique_for_overwrite<Tagged[]>(candidates.size());
        run(half, keep_near(half, candidates, axis, room.get()), for_half, (axis + 1) % 3);
      }
    }
#pragma omp taskwait
  }

  std::span<const Tagged> keep_near(std::span<const Tagged> sample,
                                    std::span<const Tagged> candidates, int axis,
                                    Tagged* kept) const {
    double low = INFINITY;
    double high = -INFINITY;
    for (const Tagged& boid : sample) {
      low = std::min(low, boid.position[axis] - 1.01 * rules.largest_radius);
      high = std::max(high, boid.position[axis] + 1.01 * rules.largest_radius);
    }
    std::size_t count = 0;
    for (const Tagged& other : candidates) {
      kept[count] = other;  // Half are kept, which a branch could not predict.
      count += std::abs(other.position[axis] - (low + high) / 2) <= (high - low) / 2 ? 1 : 0;
    }
    return {kept, count};
  }
};

// Returns the number of borderline pairs.
std::uint64_t inspect_steering(const LoggedStep& step, std::uint32_t id,
                               const Expectation& expected) {
  std::uint64_t borderline = 0;
  for (int rule = 0; rule < rule_count; ++rule) {
    const std::uint32_t found = step.counts[id].of[rule];
    const std::uint32_t certain = expected.certain.of[rule];
    if (found < certain || found - certain > expected.borderline.of[rule]) {
      fail(step, id, "found ", found, " neighbours for ", rule_names[rule], ", not ", certain);
    }
    borderline += expected.borderline.of[rule];
  }
  const Vec3 v = step.after.velocities[id];
  const auto [x, y, z] = expected.velocity;
  if (std::hypot(v.x - x, v.y - y, v.z - z) > expected.tolerance) {
    fail(step, id, "got velocity ", shown(v), ", not ", shown(expected.velocity));
  }
  return borderline;
}

void require_same(ConstFlock one, ConstFlock other, std::uint32_t boids, const char* fault) {
  const auto same = [](Vec3 a, Vec3 b) {
    return bits_of(a.x) == bits_of(b.x) && bits_of(a.y) == bits_of(b.y) &&
           bits_of(a.z) == bits_of(b.z);
  };
  inspect_each(boids, [&](std::size_t id) {
    if (same(one.positions[id], other.positions[id]) &&
        same(one.velocities[id], other.velocities[id])) {
      return 0;
    }
    throw assay::Wrong("boid ", id, ' ', fault);
  });
}

}  // namespace

std::uint64_t inspect_step(const Rules& rules, std::uint32_t boids, const LoggedStep& step,
                           std::uint64_t seed) {
  const auto all = std::make_unique_for_overwrite<Tagged[]>(boids);
  std::uint64_t borderline = inspect_each(boids, [&](std::uint32_t id) {
    all[id] = {step.before.positions[id], id};
    return inspect_move(rules, step, id);
  });
  std::vector<Tagged> sample =
      sample_of(step.before.positions, boids, assay::Random(seed, step.number));
  std::vector<Expectation> expected(sample.size());
#pragma omp parallel if (sample.size() > 1024)
#pragma omp single
  Comparison{rules, step.before}.run(sample, {all.get(), boids}, expected.data(), 0);
  for (std::size_t index = 0; index < sample.size(); ++index) {
    borderline += inspect_steering(step, sample[index].id, expected[index]);
  }
  return borderline;
}

std::uint64_t inspect_flight(const Rules& rules, ConstFlock start, ConstFlock result,
                             const Logbook& log, std::uint64_t seed) {
  require_same(start, log.steps.front().before, log.boids, "was not replayed from the start");
  std::uint64_t borderline = 0;
  for (const LoggedStep& step : log.steps) borderline += inspect_step(rules, log.boids, step, seed);
  require_same(result, log.steps.back().after, log.boids,
               "ends differently in the timed run than when the steps are taken one at a time");
  return borderline;
}

}  // namespace boids

#include "start/start_state.hpp"

#include <assay/support/random.hpp>

namespace boids {

namespace {

// Calls move(coordinate, offset) for each, with a random offset from -1 to 1.
template <class Move>
void move_each(std::span<Vec3> positions, std::uint64_t seed, Move move) {
#pragma omp parallel for if (positions.size() > 1 << 16)
  for (std::size_t id = 0; id < positions.size(); ++id) {
    assay::Random random(seed);
    random.skip(3 * id);
    const auto moved = [&](float from) {
      return static_cast<float>(move(from, 2 * random.uniform() - 1));
    };
    const Vec3 from = positions[id];
    positions[id] = {moved(from.x), moved(from.y), moved(from.z)};
  }
}

}  // namespace

void scatter(std::span<Vec3> positions, float scene_scale, std::uint64_t seed) {
  move_each(positions, seed, [&](double, double offset) { return offset * scene_scale; });
}

void nudge(std::span<Vec3> positions, float reach, float scene_scale, std::uint64_t seed) {
  move_each(positions, seed, [&](double from, double offset) {
    return std::clamp<double>(from + offset * reach, -scene_scale, scene_scale);
  });
}

HostFlock random_flock(std::uint32_t boids, float scene_scale, std::uint64_t seed) {
  HostFlock flock(boids);
  scatter({flock.view().positions, boids}, scene_scale, seed);
  return flock;
}

}  // namespace boids

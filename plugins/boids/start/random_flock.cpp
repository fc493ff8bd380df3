#include "start/start_state.hpp"

#include <assay/support/random.hpp>

#include <algorithm>

namespace boids {
namespace {

enum Stream : std::uint8_t { offset_stream, centre_stream, ball_stream };

// From -1 to 1, along an axis, for the item of this index.
double offset_of(std::uint64_t seed, Stream stream, std::size_t index, int axis) {
  assay::Random random(seed, stream);
  random.skip(3 * index + axis);
  return 2 * random.uniform() - 1;
}

// A sum of twelve is close to normal and, unlike a logarithm, the same with every library.
double normal_offset_of(std::uint64_t seed, std::size_t id, int axis) {
  double sum = 0;
  for (int term = 0; term < 12; ++term) sum += offset_of(seed, ball_stream, 12 * id + term, axis);
  return sum / 2;
}

// Sets each coordinate to place(id, axis), or to the nearest within the cube.
template <class Place>
void place_each(std::span<Vec3> positions, float scene_scale, Place place) {
#pragma omp parallel for if (positions.size() > 1 << 16)
  for (std::size_t id = 0; id < positions.size(); ++id) {
    const auto along = [&](int axis) {
      return static_cast<float>(std::clamp<double>(place(id, axis), -scene_scale, scene_scale));
    };
    positions[id] = {along(0), along(1), along(2)};
  }
}

}  // namespace

void scatter(std::span<Vec3> positions, const Placement& placement, std::uint64_t seed) {
  const auto is = [&](FlockShape shape) { return placement.shape == shape; };
  const double extent = placement.size * (is(FlockShape::ball) ? 3.0 : 1.0);
  const double room = placement.flocks == 1 ? 0 : std::max(placement.scene_scale - extent, 0.0);
  place_each(positions, placement.scene_scale, [&](std::size_t id, int axis) {
    const double uniform = offset_of(seed, offset_stream, id, axis);
    if (id + placement.strays >= positions.size()) return uniform * placement.scene_scale;
    const double centre = room * offset_of(seed, centre_stream, id % placement.flocks, axis);
    if (is(FlockShape::ball)) return centre + placement.size * normal_offset_of(seed, id, axis);
    return is(FlockShape::sheet) && axis == 2 ? centre : centre + uniform * placement.size;
  });
}

void nudge(std::span<Vec3> positions, float reach, float scene_scale, std::uint64_t seed) {
  place_each(positions, scene_scale, [&](std::size_t id, int axis) {
    return positions[id][axis] + offset_of(seed, offset_stream, id, axis) * reach;
  });
}

HostFlock random_flock(std::uint32_t boids, const Placement& placement, std::uint64_t seed) {
  HostFlock flock(boids);
  scatter({flock.view().positions, boids}, placement, seed);
  return flock;
}

}  // namespace boids

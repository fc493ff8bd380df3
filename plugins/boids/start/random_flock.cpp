#include "start/start_state.hpp"

#include <assay/support/random.hpp>

namespace boids {

HostFlock random_flock(std::uint32_t boids, float scene_scale, std::uint64_t seed) {
  HostFlock flock(boids);
  assay::Random random(seed);
  const auto coordinate = [&] {
    return static_cast<float>((2 * random.uniform() - 1) * scene_scale);
  };
  std::generate_n(flock.view().positions, boids, [&] {
    return Vec3{coordinate(), coordinate(), coordinate()};
  });
  return flock;
}

}  // namespace boids

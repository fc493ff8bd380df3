#pragma once

#include "flock.hpp"

#include <assay/support/host_buffer.hpp>

#include <algorithm>

namespace boids {

// A flock in host memory, at first all zeros.
class HostFlock {
 public:
  explicit HostFlock(std::size_t boids) : positions_(boids), velocities_(boids) {}

  Flock view() const { return {positions_.data(), velocities_.data()}; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(positions_.size()); }

 private:
  assay::HostBuffer<Vec3> positions_;
  assay::HostBuffer<Vec3> velocities_;
};

inline void copy_flock(ConstFlock from, Flock to, std::size_t boids) {
  std::copy_n(from.positions, boids, to.positions);
  std::copy_n(from.velocities, boids, to.velocities);
}

}  // namespace boids

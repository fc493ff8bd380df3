// What the classic CUDA solvers share.
#pragma once

#include "baseline/ping_pong.hpp"

#include <assay/support/launch.cuh>

namespace boids {

template <class Body>
__global__ void __launch_bounds__(1024) each_index(std::uint32_t count, Body body) {
  const std::uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) body(index);
}

// Calls body(index) in a thread for each index below `count`.
template <class Body>
void launch_each(Launch launch, std::uint32_t count, Body body) {
  assay::launch_threads(each_index<Body>, count, launch.block_size, launch.stream, count, body);
}

class DeviceFlock {
 public:
  explicit DeviceFlock(std::uint32_t boids) : positions_(boids), velocities_(boids) {}

  Flock view() const { return {positions_.data(), velocities_.data()}; }

  // ping_pong, with this flock as the spare.
  template <class Step>
  void alternate(const Flight& flight, cudaStream_t stream, Step step) const {
    const auto copy = [&](const Vec3* from, Vec3* to) {
      assay::check_cuda(cudaMemcpyAsync(to, from, positions_.bytes(), cudaMemcpyDefault, stream),
                        "copying the flock");
    };
    ping_pong(
        flight, view(),
        [&](ConstFlock from, Flock to) {
          copy(from.positions, to.positions);
          copy(from.velocities, to.velocities);
        },
        step);
  }

 private:
  assay::DeviceBuffer<Vec3> positions_;
  assay::DeviceBuffer<Vec3> velocities_;
};

}  // namespace boids

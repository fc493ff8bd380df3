#include "baseline/device_flock.cuh"

namespace boids {
namespace {

struct StepAgainstAll {
  Rules rules;
  ConstFlock from;
  std::uint32_t boids;
  Results to;

  __device__ void operator()(std::uint32_t id) const {
    step_against_all(rules, from, boids, id, to);
  }
};

class CudaNaive : public Solver {
 public:
  CudaNaive(const Rules& rules, std::uint32_t boids, Launch launch)
      : rules_(rules), boids_(boids), launch_(launch), spare_(boids) {}

  void advance(const Flight& flight, const BeginPhase& begin_phase) override {
    begin_phase("rules");
    spare_.alternate(flight, launch_.stream, [&](ConstFlock from, Results to) {
      launch_each(launch_, boids_, StepAgainstAll{rules_, from, boids_, to});
    });
  }

 private:
  Rules rules_;
  std::uint32_t boids_;
  Launch launch_;
  DeviceFlock spare_;
};

}  // namespace

std::unique_ptr<Solver> make_cuda_naive(const Rules& rules, std::uint32_t boids, Launch launch) {
  return std::make_unique<CudaNaive>(rules, boids, launch);
}

}  // namespace boids

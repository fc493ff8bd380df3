#include "baseline/ping_pong.hpp"
#include "host_flock.hpp"

#include <assay/support/simd.hpp>

namespace boids {
namespace {

class CpuNaive : public Solver {
 public:
  CpuNaive(const Rules& rules, std::uint32_t boids) : rules_(rules), boids_(boids), spare_(boids) {}

  void advance(const Flight& flight, const BeginPhase& begin_phase) override {
    begin_phase("rules");
    ping_pong(
        flight, spare_.view(), [&](ConstFlock from, Flock to) { copy_flock(from, to, boids_); },
        [&](ConstFlock from, Results to) {
          assay::with_simd([&] {
            for (std::uint32_t id = 0; id < boids_; ++id) {
              step_against_all(rules_, from, boids_, id, to);
            }
          });
        });
  }

 private:
  Rules rules_;
  std::uint32_t boids_;
  HostFlock spare_;
};

}  // namespace

std::unique_ptr<Solver> make_cpu_naive(const Rules& rules, std::uint32_t boids) {
  return std::make_unique<CpuNaive>(rules, boids);
}

}  // namespace boids

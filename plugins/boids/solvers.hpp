// The ways to advance a flock. Each is made for one number of boids, and all give the same bits.
#pragma once

#include "rules.hpp"

#include <functional>
#include <memory>
#include <optional>

struct CUstream_st;

namespace boids {

// In the memory of the solver's device. `from` and `to` are either apart or the same.
struct Flight {
  ConstFlock from;
  Flock to;
  int steps = 1;
  Counts* counts = nullptr;  // If wanted: the neighbours in the last step, in boid order.
};

class Solver {
 public:
  using BeginPhase = std::function<void(const char*)>;

  virtual ~Solver() = default;
  virtual void advance(const Flight& flight, const BeginPhase& begin_phase) = 0;
  // For a solver that cannot stop to begin phases: the latest flight's seconds of binning.
  virtual std::optional<double> binning_s() const { return {}; }
};

std::unique_ptr<Solver> make_cpu_naive(const Rules& rules, std::uint32_t boids);
std::unique_ptr<Solver> make_cpu_rows(const Rules& rules, std::uint32_t boids, int threads);

struct Launch {
  CUstream_st* stream = nullptr;
  int block_size = 128;
};

// `cells` is 8 or 27.
std::unique_ptr<Solver> make_cuda_naive(const Rules& rules, std::uint32_t boids, Launch launch);
std::unique_ptr<Solver> make_cuda_scattered(const Rules& rules, std::uint32_t boids, int cells,
                                            Launch launch);
std::unique_ptr<Solver> make_cuda_coherent(const Rules& rules, std::uint32_t boids, int cells,
                                           Launch launch);

// The sizes of flock at which the tuned GPU solver changes its method.
struct FlockSizes {
  std::uint32_t small = 16'000;     // Up to here, a flock without crowds is chained, not sorted.
  std::uint32_t large = 3'000'000;  // From here, a flock is far larger than L2.
  std::uint32_t most_candidates = 1 << 23;  // Of a group on tensor cores, whose sums have 32 bits.
};

std::unique_ptr<Solver> make_cuda_rows(const Rules& rules, std::uint32_t boids, CUstream_st* stream,
                                       FlockSizes sizes = {});

}  // namespace boids

#include "worker/conditions/yardstick.hpp"

#include <assay/support/stopwatch.hpp>

#include <atomic>
#include <cstdint>

namespace assay::host {
namespace {

// Independent operations, enough to fill the core. Aligned, so that every build takes as long.
[[gnu::noinline, gnu::aligned(64)]] void keep_core_busy() {
  std::uint64_t a = 1;
  std::uint64_t b = 2;
  std::uint64_t c = 3;
  std::uint64_t d = 4;
  std::uint64_t e = 5;
  std::uint64_t f = 6;
  std::uint64_t mask = 7;
#pragma GCC unroll 4
  for (int step = 0; step < 8000; ++step) {
    a ^= mask, b ^= mask, c ^= mask, d ^= mask, e ^= mask, f ^= mask;
    asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(mask));
  }
}

}  // namespace

double time_yardstick(double for_s) {
  const Stopwatch watch;
  for (int count = 1;; ++count) {
    keep_core_busy();
    if (const double seconds = watch.seconds(); seconds >= for_s) return seconds / count;
  }
}

double time_yardstick(double for_s, Parallel* parallel, int threads) {
  struct Shared {
    double for_s;
    std::atomic<double> longest_s;
  } shared{for_s, 0};
  const auto body = [](void* data) {
    auto& [for_s, longest_s] = *static_cast<Shared*>(data);
    const double own_s = time_yardstick(for_s);
    for (double seen_s = 0; seen_s < own_s && !longest_s.compare_exchange_weak(seen_s, own_s);) {
    }
  };
  parallel(body, &shared, threads, 0);
  return shared.longest_s;
}

}  // namespace assay::host

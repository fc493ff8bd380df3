#include "worker/conditions/peaks.hpp"

#include "common/precisions.hpp"
#include "worker/conditions/card_watch.hpp"
#include "worker/conditions/team.hpp"

#include <assay/support/simd.hpp>

namespace assay::host {
namespace {

#ifdef __OPTIMIZE__
constexpr int fma_turns = 400'000;
#else
constexpr int fma_turns = 100;  // Times mean nothing here.
#endif

// Enough independent sums to hide the latency, and few enough to stay in registers. Returns the
// number of operations.
template <class Real, int Bytes, int Sums>
double multiply_and_add() {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef Real Vector __attribute__((vector_size(Bytes)));
  with_simd<Bytes>([] {
    volatile Real hidden = 0.5;
    const Vector factor = Vector{} + static_cast<Real>(hidden);
    Vector sums[Sums];
    for (Vector& sum : sums) sum = Vector{} + static_cast<Real>(hidden);
    for (int turn = 0; turn < fma_turns; ++turn) {
#pragma GCC unroll 32
      for (Vector& sum : sums) sum = sum * factor + factor;
    }
    Vector total{};
    for (const Vector& sum : sums) total += sum;
    for (std::size_t lane = 0; lane < Bytes / sizeof(Real); ++lane) hidden = hidden + total[lane];
  });
  return 2.0 * fma_turns * Sums * Bytes / sizeof(Real);
}

template <class Real>
double with_widest_vectors() {
#ifdef __x86_64__
  return has_64_byte_simd() ? multiply_and_add<Real, 64, 24>() : multiply_and_add<Real, 32, 12>();
#else
  return multiply_and_add<Real, 16, 24>();
#endif
}

}  // namespace

Peaks measure_host_peaks() {
  const int cores = cores_within_quota();
  const std::array precisions{"float64", "float32"};
  const std::array loops{with_widest_vectors<double>, with_widest_vectors<float>};
  const auto best =
      Team(cores).time({[&](int /*core*/) { loops[0](); }, [&](int /*core*/) { loops[1](); }});
  Peaks peaks;
  for (std::size_t index = 0; index < best.size(); ++index) {
    if (!best[index].is_undisturbed) return {};
    peaks.all.push_back({peak_column(Cores::cpu, precisions.at(index)),
                         cores * loops.at(index)() / best[index].seconds});
  }
  return peaks;
}

Peaks measure_gpu_peaks(Gpu& gpu) {
  CardWatch card(&gpu);
  card.look();
  const Peaks peaks = gpu.measure_peaks();
  return card.look() == Disturbance::none ? peaks : Peaks{};
}

}  // namespace assay::host

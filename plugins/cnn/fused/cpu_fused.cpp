// SIMD lanes are filters, so that any shape vectorises and pixels need no shuffling. A few images
// go through a strip of patches together, so that activations stay in L1 and weights are reused.
#include "engines.hpp"

#include <assay/support/host_buffer.hpp>
#include <assay/support/simd.hpp>

#include <omp.h>

#include <algorithm>
#include <cstring>

namespace cnn {
namespace {

// A bank of BankVectors holds the filters that are applied together.
template <class Real, int Bytes, int BankVectors>
class CpuFused : public Engine<Real> {
 public:
  CpuFused(const Network<Real>& network, int threads)
      : network_(network), shape_(network.shape), threads_(threads) {
    for (int patch = 0; patch < patches_; ++patch) corners_.data()[patch] = shape_.corner_of(patch);
  }

  void infer(const Batch<Real>& batch, const BeginPhase& /*begin_phase*/) override {
    const std::size_t team =
        std::clamp<std::size_t>(batch.size / threads_ / least_team * least_team, least_team, team_);
    const std::size_t teams = (batch.size + team - 1) / team;
#pragma omp parallel num_threads(std::clamp <std::size_t>(teams, 1, threads_))
    {
      pack_network();
      Vector* scratch = scratch_.data() + omp_get_thread_num() * scratch_size_;
#pragma omp for schedule(guided)
      for (std::size_t first = 0; first < batch.size; first += team) {
        const auto part = batch.part(shape_, first, std::min(team, batch.size - first));
        assay::with_simd<Bytes>([&] { infer_team(part, scratch); });
      }
    }
  }

 private:
  // A struct, because a template argument would lose the attribute.
  struct alignas(Bytes) Vector {
    Real __attribute__((vector_size(Bytes))) lanes;
  };
  static constexpr int lanes = Bytes / sizeof(Real);

  // The inner loops keep up to 20 of 32 wide registers as sums, or 12 of 16 narrow ones.
  static constexpr int bank_vectors = BankVectors;
  static constexpr int bank = bank_vectors * lanes;
  static constexpr int patches_at_once = Bytes == 64 ? 10 : divide_up(10, bank_vectors);
  static constexpr int patches_per_cache_line = 64 / sizeof(Real) / lab_shape.filter_side;
  static constexpr int outputs_at_once = 5;
  static constexpr int images_at_once = Bytes == 64 ? 4 : 2;
  static constexpr int strip = 20;  // Patches.
  // Images. More of them make up for few patches, and for weights that outgrow the cache.
  static constexpr int least_team = 4;
  static constexpr int most_team = 20;

  std::size_t filter_index(int filter, int tap) const {
    return (std::size_t{1} * (filter / bank) * shape_.taps() + tap) * bank_vectors +
           filter % bank / lanes;
  }
  // Of an output's weights for a bank on a strip. They are patch by patch, with no gaps for the
  // filters that the last bank lacks, and so are the activations.
  std::size_t weight_index(int output, int filter, int patch) const {
    return ((std::size_t{1} * output * banks_ + filter / bank) * strips_ + patch / strip) *
           strip_vectors_;
  }
  int filters_in_bank(int filter) const {
    return std::min(bank, shape_.filters - filter / bank * bank);
  }

  // The padding stays zero.
  void pack_network() const {
#pragma omp for
    for (int filter = 0; filter < shape_.filters; ++filter) {
      const Real* taps = network_.filters + std::size_t{1} * filter * shape_.taps();
      for (int tap = 0; tap < shape_.taps(); ++tap) {
        filters_.data()[filter_index(filter, tap)].lanes[filter % lanes] = taps[tap];
      }
    }
#pragma omp for
    for (int output = 0; output < shape_.outputs; ++output) {
      const Real* from = network_.weights + std::size_t{1} * output * shape_.activations();
      const int patches = shape_.patches();
      for (int filter = 0; filter < shape_.filters; ++filter) {
        const int stride = filters_in_bank(filter);
        for (int first = 0; first < patches; first += strip) {
          Real* to =
              reinterpret_cast<Real*>(weights_.data() + weight_index(output, filter, first)) +
              filter % bank;
          for (int left = std::min(strip, patches - first); left > 0; --left, to += stride)
            *to = *from++;
        }
      }
    }
  }

  void activate(const Real* image, const std::ptrdiff_t* corners, int first_filter,
                Real* activations) const {
    const Vector* taps = filters_.data() + filter_index(first_filter, 0);
    const std::size_t patch_row = std::size_t{1} * shape_.filter_side * shape_.input_side;
    Vector sums[patches_at_once][bank_vectors] = {};
    for (int row = 0; row < shape_.filter_side; ++row, image += shape_.input_side) {
      for (int patch = 0; patch < patches_at_once; patch += patches_per_cache_line) {
        __builtin_prefetch(reinterpret_cast<const void*>(  // NOLINT(performance-no-int-to-ptr)
                               reinterpret_cast<std::uintptr_t>(image + corners[patch]) +
                               patch_row * sizeof(Real)),
                           0, 2);
      }
      for (int column = 0; column < shape_.filter_side; ++column, taps += bank_vectors) {
#pragma GCC unroll 10
        for (int patch = 0; patch < patches_at_once; ++patch) {
          const Real pixel = image[corners[patch] + column];
#pragma GCC unroll 10
          for (int part = 0; part < bank_vectors; ++part)
            sums[patch][part].lanes += pixel * taps[part].lanes;
        }
      }
    }
    const int stride = filters_in_bank(first_filter);
#pragma GCC unroll 10
    for (int patch = 0; patch < patches_at_once; ++patch, activations += stride) {
#pragma GCC unroll 10
      for (int part = 0; part < bank_vectors; ++part) {
        const Vector activated{sums[patch][part].lanes < 0 ? 0 : sums[patch][part].lanes};
        std::memcpy(activations + part * lanes, &activated, Bytes);
      }
    }
  }

  // An image has `count` activations. Those that are read past them meet zeros.
  void weigh(const Real* activations, int count, const Vector* weights, Vector* totals) const {
    const std::size_t output_stride = weight_index(1, 0, 0);
    Vector sums[outputs_at_once][images_at_once] = {};
    for (int index = 0; index * lanes < count; ++index) {
#pragma GCC unroll 10
      for (int image = 0; image < images_at_once; ++image) {
        Vector activated;
        std::memcpy(&activated, activations + image * count + index * lanes, Bytes);
#pragma GCC unroll 10
        for (int output = 0; output < outputs_at_once; ++output)
          sums[output][image].lanes +=
              weights[output * output_stride + index].lanes * activated.lanes;
      }
    }
#pragma GCC unroll 10
    for (int output = 0; output < outputs_at_once; ++output) {
#pragma GCC unroll 10
      for (int image = 0; image < images_at_once; ++image)
        totals[output * team_ + image].lanes += sums[output][image].lanes;
    }
  }

  void infer_team(const Batch<Real>& batch, Vector* scratch) const {
    const auto images = static_cast<int>(batch.size);
    Vector* const totals = scratch;
    Real* const activations = reinterpret_cast<Real*>(scratch + team_ * outputs_);
    std::fill_n(totals, team_ * outputs_, Vector{});
    for (int first = 0; first < patches_; first += strip) {
      const int patches = std::min(strip, patches_ - first);
      // The strips of all the images, as one list that is padded with the first pixel.
      std::ptrdiff_t corners[most_team * strip + patches_at_once];
      std::ptrdiff_t* end = corners;
      for (std::ptrdiff_t image = 0; image < images; ++image) {
        for (int patch = 0; patch < patches; ++patch)
          *end++ = image * shape_.pixels() + corners_.data()[first + patch];
      }
      std::fill_n(end, patches_at_once, 0);
      for (int filter = 0; filter < shape_.filters; filter += bank) {
        const int filters = filters_in_bank(filter);
        for (int patch = 0; patch < images * patches; patch += patches_at_once)
          activate(batch.images, corners + patch, filter, activations + patch * filters);
        for (int output = 0; output < outputs_; output += outputs_at_once) {
          for (int image = 0; image < images; image += images_at_once) {
            weigh(activations + image * patches * filters, patches * filters,
                  weights_.data() + weight_index(output, filter, first),
                  totals + output * team_ + image);
          }
        }
      }
    }
    for (int image = 0; image < images; ++image) {
      for (int output = 0; output < shape_.outputs; ++output) {
        Real score = 0;
        for (int lane = 0; lane < lanes; ++lane)
          score += totals[output * team_ + image].lanes[lane];
        batch.scores[image * shape_.outputs + output] = score;
      }
    }
  }

  Network<Real> network_;
  Shape shape_;
  int threads_;
  int banks_ = divide_up(shape_.filters, bank);
  int patches_ = shape_.patches();
  int strips_ = divide_up(patches_, strip);
  int strip_vectors_ = divide_up(std::min(patches_, strip) * filters_in_bank(0), lanes);
  int outputs_ = round_up(shape_.outputs, outputs_at_once);
  int team_ = (patches_ < strip || outputs_ > 20) && outputs_ < 2000 ? most_team : least_team;
  std::size_t scratch_size_ = team_ * outputs_ + (team_ * strip + patches_at_once) * bank_vectors;
  assay::HostBuffer<int> corners_{std::size_t{1} * patches_};
  assay::HostBuffer<Vector> filters_{filter_index(banks_ * bank, 0)};
  assay::HostBuffer<Vector> weights_{weight_index(outputs_, 0, 0)};
  assay::HostBuffer<Vector> scratch_{threads_ * scratch_size_};
};

}  // namespace

template <class Real>
EnginePointer<Real> make_cpu_fused(const Network<Real>& network, int threads, bool wide) {
  if (!wide)
    return std::make_unique<CpuFused<Real, 32, sizeof(Real) == 4 ? 2 : 3>>(network, threads);
  if (network.shape.filters * sizeof(Real) <= 64)
    return std::make_unique<CpuFused<Real, 64, 1>>(network, threads);
  return std::make_unique<CpuFused<Real, 64, 2>>(network, threads);
}

template EnginePointer<float> make_cpu_fused(const Network<float>&, int, bool);
template EnginePointer<double> make_cpu_fused(const Network<double>&, int, bool);

}  // namespace cnn

#pragma once

#include <assay/support/host_device.hpp>

#include <cstdint>

namespace assay {

// SplitMix64. Unlike <random>'s distributions, it gives the same numbers with every compiler,
// library and device.
class Random {
 public:
  // Different streams of one seed are unrelated: take one per purpose, or per sample.
  ASSAY_HOST_DEVICE explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(seed ^ mix(stream)) {}

  ASSAY_HOST_DEVICE std::uint64_t next() { return mix(state_ += increment); }
  // As if it had given so many numbers, so that threads can share one stream.
  ASSAY_HOST_DEVICE void skip(std::uint64_t count) { state_ += count * increment; }
  ASSAY_HOST_DEVICE std::uint32_t next32() { return static_cast<std::uint32_t>(next() >> 32); }

  // In [0, limit), with a bias below 2^-32.
  ASSAY_HOST_DEVICE std::uint32_t below(std::uint32_t limit) {
    const std::uint64_t bits = next();
    const std::uint64_t carry = ((bits & 0xFFFFFFFF) * limit) >> 32;
    return static_cast<std::uint32_t>(((bits >> 32) * limit + carry) >> 32);
  }

  // In [0, 1).
  ASSAY_HOST_DEVICE double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  static constexpr std::uint64_t increment = 0x9E3779B97F4A7C15;

  ASSAY_HOST_DEVICE static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace assay

// The types that an array can hold.
#pragma once

#include <assay/abi.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's own.
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace assay {

// A float of 8 or 16 bits, for host code that has no CUDA headers. It only stores: arithmetic goes
// through float. A number is rounded to the nearest, and one that is too large becomes infinite, or
// NaN where there is no infinity.
template <class Bits, int Fraction, bool HasInfinity>
struct SmallFloat {
  Bits bits;

  SmallFloat() = default;
  SmallFloat(double value) {
    const double size = std::abs(value);
    unsigned rest = std::isnan(value) ? all : overflow;
    if (std::isfinite(value)) {
      const int power = size == 0 ? least_power : std::max(std::ilogb(size), least_power);
      const auto steps = static_cast<unsigned>(std::nearbyint(std::ldexp(size, Fraction - power)));
      rest = std::min(static_cast<unsigned>(power - least_power) * one + steps, overflow);
    }
    bits = static_cast<Bits>(rest | (std::signbit(value) ? all + 1 : 0));
  }

  operator float() const {
    const unsigned rest = bits & all;
    const int above_least = std::max(static_cast<int>(rest / one), 1) - 1;
    float size = std::ldexp(static_cast<float>(rest - static_cast<unsigned>(above_least) * one),
                            least_power + above_least - Fraction);
    if (rest >= overflow) size = std::numeric_limits<float>::quiet_NaN();
    if (HasInfinity && rest == overflow) size = std::numeric_limits<float>::infinity();
    return bits > all ? -size : size;
  }

 private:
  static constexpr unsigned all = std::numeric_limits<Bits>::max() / 2;  // But for the sign.
  static constexpr unsigned one = 1U << Fraction;
  static constexpr unsigned overflow = HasInfinity ? all + 1 - one : all;
  static constexpr int least_power = 1 - static_cast<int>(all / one / 2);
};

using Float16 = SmallFloat<std::uint16_t, 10, true>;
using BFloat16 = SmallFloat<std::uint16_t, 7, true>;
using Float8E4M3 = SmallFloat<std::uint8_t, 3, false>;
using Float8E5M2 = SmallFloat<std::uint8_t, 2, true>;

namespace detail {

template <class T, class... Others>
constexpr bool is_one_of = (std::is_same_v<T, Others> || ...);

// That of the standard library, of libcu++ or of Thrust.
template <class T>
concept Complex = is_one_of<typename T::value_type, float, double> &&
                      sizeof(T) == 2 * sizeof(typename T::value_type) &&
                  requires(T number) {
  number.imag();
};

template <class Given>
constexpr std::uint32_t element_of() {
  using T = std::remove_cv_t<Given>;
  if constexpr (is_one_of<T, bool>) {
    return ASSAY_BOOL;
  } else if constexpr (is_one_of<T, Float16, __half>) {
    return ASSAY_FLOAT16;
  } else if constexpr (is_one_of<T, BFloat16, __nv_bfloat16>) {
    return ASSAY_BFLOAT16;
  } else if constexpr (is_one_of<T, Float8E4M3, __nv_fp8_e4m3>) {
    return ASSAY_FLOAT8_E4M3;
  } else if constexpr (is_one_of<T, Float8E5M2, __nv_fp8_e5m2>) {
    return ASSAY_FLOAT8_E5M2;
  } else if constexpr (Complex<T>) {
    return 0x700 | sizeof(T);
  } else {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8,
                  "arrays hold integers, bool, floats of 8 to 64 bits, or complex numbers");
    const std::uint32_t kind = std::is_floating_point_v<T> ? 0x300
                               : std::is_signed_v<T>       ? 0x100
                                                           : 0x200;
    return kind | sizeof(T);
  }
}

}  // namespace detail
}  // namespace assay

#include "common/elements.hpp"
#include "support/catch.hpp"

#include <assay/elements.hpp>

#include <bit>

namespace {

template <class Small>
void check_every_value(float largest, float least) {
  float before = -1;
  Small number{};
  for (; std::isfinite(static_cast<float>(number)); ++number.bits) {
    const float value = number;
    const bool is_sound = value > before && Small(value).bits == number.bits &&
                          Small(-value) == -value &&
                          (before < 0 || Small((double{before} + value) / 2).bits ==
                                             (number.bits & ~1));  // Ties go to even.
    if (!is_sound) FAIL("at " << value);
    before = value;
  }
  CHECK(before == largest);
  CHECK(Small(0.6 * least) == least);
  CHECK(Small(0.4 * least) == 0);
  CHECK_FALSE(std::isfinite(Small(2.0 * largest)));
  CHECK(std::isnan(Small(NAN)));
  number.bits = static_cast<decltype(number.bits)>(~0U);  // The poison.
  CHECK(std::isnan(number));
}

}  // namespace

TEST_CASE("small floats hold their whole range, and round to the nearest", "[core]") {
  check_every_value<assay::Float16>(65504, 0x1p-24F);
  check_every_value<assay::BFloat16>(0x1.FEp127F, 0x1p-133F);
  check_every_value<assay::Float8E4M3>(448, 0x1p-9F);
  check_every_value<assay::Float8E5M2>(57344, 0x1p-16F);
  CHECK(assay::Float16(1.5).bits == 0x3E00);
  CHECK(assay::BFloat16(-1.5).bits == std::bit_cast<std::uint32_t>(-1.5F) >> 16);
}

TEST_CASE("a number is converted only if it stays the same", "[core]") {
  const auto fits = [](long double value, std::uint32_t element) {
    std::array<std::byte, 8> place{};
    return assay::host::write_exactly(value, element, place.data());
  };
  CHECK((fits(255, ASSAY_UINT8) && fits(1, ASSAY_BOOL) && fits(0.5, ASSAY_FLOAT8_E5M2) &&
         fits(NAN, ASSAY_FLOAT16)));
  CHECK((fits(0x1p63L + 1, ASSAY_UINT64) && fits(-0x1p63L, ASSAY_INT64)));
  CHECK_FALSE((fits(256, ASSAY_UINT8) || fits(-1, ASSAY_UINT32) || fits(2, ASSAY_BOOL) ||
               fits(NAN, ASSAY_INT32)));
  CHECK_FALSE(
      (fits(0.1, ASSAY_FLOAT32) || fits(0.5, ASSAY_INT8) || fits(0x1p53L + 1, ASSAY_FLOAT64)));
}

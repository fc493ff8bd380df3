// A short cut past std::from_chars for numbers like -7.312715117751976. Their signs and lengths are
// random, and a parser that branches on them spends most of its time on wrong guesses.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>

namespace cnn {

namespace plain_decimal {

constexpr unsigned most_digits = 18;
constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, most_digits + 1> powers{1};
  for (unsigned exponent = 1; exponent <= most_digits; ++exponent)
    powers[exponent] = 10 * powers[exponent - 1];
  return powers;
}();

__extension__ using Wide = unsigned __int128;

// 10^-n is just over significand * 2^(-63 - exponent).
struct Reciprocal {
  std::uint64_t significand;
  int exponent;
};
constexpr auto reciprocals = [] {
  std::array<Reciprocal, most_digits + 1> all{};
  for (unsigned n = 0; n <= most_digits; ++n) {
    const auto exponent = static_cast<int>(std::bit_width(powers_of_ten[n] - 1));
    all[n] = {static_cast<std::uint64_t>((Wide{1} << (63 + exponent)) / powers_of_ten[n]),
              exponent};
  }
  return all;
}();

// Appends to `value` the digits that the eight bytes begin with, if `active` is all ones.
inline unsigned append_digits(const char* text, unsigned active, std::uint64_t& value) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  bytes ^= '0' * each_byte;
  const std::uint64_t above_nine = (bytes | (bytes + 0x76 * each_byte)) & 0x80 * each_byte;
  const unsigned count = (std::countr_zero(above_nine >> 7 | 1ULL << 63) + 1) / 8 & active;
  bytes = bytes << (32 - 4 * count) << (32 - 4 * count);
  bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;
  bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFF;
  value = value * powers_of_ten[count] + static_cast<std::uint32_t>(bytes * 10000 + (bytes >> 32));
  return count;
}

}  // namespace plain_decimal

// Gives the same results as std::from_chars.
inline std::from_chars_result parse_double(const char* begin, const char* end, double& number) {
  using namespace plain_decimal;
  constexpr unsigned most_whole_digits = 6;
  if (std::endian::native != std::endian::little || end - begin < 2 + most_whole_digits + 24)
    return std::from_chars(begin, end, number);
  const std::uint64_t negative = *begin == '-' ? 1 : 0;
  const char* next = begin + negative;
  std::uint64_t digits = 0;
  unsigned whole = 0;
  for (; whole < most_whole_digits && *next >= '0' && *next <= '9'; ++whole)
    digits = 10 * digits + (*next++ - '0');
  if (whole == 0 || *next++ != '.') return std::from_chars(begin, end, number);
  unsigned decimals = append_digits(next, ~0U, digits);
  decimals += append_digits(next + 8, 0 - decimals / 8, digits);
  decimals += append_digits(next + 16, 0 - decimals / 16, digits);
  if (digits == 0 || whole + decimals > most_digits || (next[decimals] | ' ') == 'e')
    return std::from_chars(begin, end, number);

  // The exact product lies between these two. Nearly always they round to the same double.
  const int zeros = std::countl_zero(digits);
  const auto [significand, exponent] = reciprocals[decimals];
  const auto low = static_cast<std::int64_t>(Wide{digits << zeros} * significand >> 65);
  const auto rounded = static_cast<double>(low);
  if (rounded != static_cast<double>(low + 2)) return std::from_chars(begin, end, number);
  const auto scale = static_cast<std::uint64_t>(2 - zeros - exponent) << 52;
  number = std::bit_cast<double>((std::bit_cast<std::uint64_t>(rounded) + scale) | negative << 63);
  return {next + decimals, std::errc()};
}

}  // namespace cnn

#include "classic/limits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace cuckoo {
namespace {

std::uint32_t to_bound(double length) {
  return static_cast<std::uint32_t>(std::clamp(std::ceil(length), 1.0, 1e9));
}

}  // namespace

double load_threshold(int hashes) {
  constexpr std::array thresholds{0.5, 0.9179, 0.9768};
  return thresholds.at(hashes - 2);
}

std::uint32_t factor_bound(double factor, std::size_t keys) {
  return to_bound(factor * static_cast<double>(std::bit_width(keys - 1)));
}

std::uint32_t automatic_bound(std::size_t keys, double load, int hashes) {
  // The longest chain is about 0.6 log2(n) / room. A bound that is not reached costs nothing.
  const double room = std::max(load_threshold(hashes) - load, 0.002);
  return factor_bound(4 / room, keys);
}

std::optional<std::uint32_t> cudpp_bound(std::size_t keys, double load) {
  const double quarter =
      -std::log2(static_cast<double>(keys)) / (0.028255 + 1.1594772 * std::log(load));
  if (!(quarter > 0) || std::isinf(quarter)) return {};
  return to_bound(4 * std::ceil(quarter));
}

BuildLimits classic_limits(BuildLimits asked, std::size_t keys, double load, int hashes) {
  // For finitely many keys the threshold is a window of about this width, inside which luck
  // decides.
  const double window = std::pow(static_cast<double>(keys), hashes == 2 ? -1.0 / 3 : -0.5);
  if (load <= load_threshold(hashes) + 2 * window) return asked;
  return {std::min(asked.chain, factor_bound(4, keys)), 1};
}

}  // namespace cuckoo

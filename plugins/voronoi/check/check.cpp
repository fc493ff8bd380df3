#include "check/check.hpp"

#include "check/lanes.hpp"
#include "check/nearest_sites.hpp"

#include <assay/support/simd.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

namespace voronoi {
namespace {

// Each further direction spares the searches along edges of that slope.
constexpr std::array<Point, 8> steps{
    {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {2, 1}, {-2, 1}, {1, 2}, {-1, 2}}};
constexpr std::int32_t longest_step = 2;
constexpr std::int32_t stretch = 24;  // Pixels that are looked at together.

struct Checker {
  Size size;
  std::span<const Point> sites;
  std::span<const Label> labels;
  NearestSites nearest_sites{size, sites};

  std::ptrdiff_t offset_of(Point step) const {
    return std::ptrdiff_t{step.y} * size.width + step.x;
  }

  bool between_twins(Point pixel) const {
    const Label* at = &labels[size.offset(pixel)];
    return std::any_of(steps.begin(), steps.end(), [&](Point step) {
      const std::int32_t reach = std::abs(step.x);
      return pixel.x >= reach && pixel.x + reach < size.width && pixel.y >= step.y &&
             pixel.y + step.y < size.height && at[offset_of(step)] == *at &&
             at[-offset_of(step)] == *at;
    });
  }

  // The same for a stretch away from the map's edges: a bit for each pixel that is between none.
  std::uint32_t lacking_twins(const Label* at) const {
    using Lanes = CheckLanes;
    const auto first = static_cast<std::int32_t>(*at);
    Lanes differences;
    for (const Label* from = at; from < at + stretch; from += Lanes::count) {
      differences.all |= (Lanes(from - 1).all ^ first) | (Lanes(from + 1).all ^ first);
    }
    if (differences.or_of_all() == 0) return 0;
    Lanes bits;
    for (int x = 0; x < stretch; x += Lanes::count) {
      const Lanes own(at + x);
      Lanes has_twins;
#pragma GCC unroll 8
      for (const Point step : steps) {
        has_twins.all |= (Lanes(at + x + offset_of(step)).all == own.all) &
                         (Lanes(at + x - offset_of(step)).all == own.all);
      }
      bits.all |= ~has_twins.all & (Lanes::Vector{1, 2, 4, 8, 16, 32, 64, 128} << x);
    }
    return bits.or_of_all();
  }

  Label right_label(Point pixel) const {
    const Label claimed = labels[size.offset(pixel)];
    return nearest_sites.nearest(pixel, claimed < sites.size() ? claimed : 0);
  }

  // The offset of the first wrong pixel that the row shows, or that of the end of the map.
  std::size_t find_wrong(std::int32_t y) const {
    const Label* row = &labels[size.offset({0, y})];
    const bool is_inner_row = y >= longest_step && y + longest_step < size.height;
    for (std::int32_t x = 0; x < size.width;) {
      const bool is_inner =
          is_inner_row && x >= longest_step && x + stretch + longest_step <= size.width;
      std::uint32_t unproved = is_inner ? lacking_twins(row + x) : between_twins({x, y}) ? 0 : 1;
      for (; unproved != 0; unproved &= unproved - 1) {
        const Point pixel{x + std::countr_zero(unproved), y};
        if (right_label(pixel) != row[pixel.x]) return size.offset(pixel);
      }
      x += is_inner ? stretch : 1;
    }
    return size.pixels();
  }
};

}  // namespace

std::string check_labels(Size size, std::span<const Point> sites, std::span<const Label> labels) {
  const Checker checker{size, sites, labels};
  std::size_t wrong = size.pixels();
#pragma omp parallel for schedule(dynamic, 16) reduction(min : wrong) if (size.pixels() > 1 << 16)
  for (std::int32_t y = 0; y < size.height; ++y) {
    if (wrong >= size.pixels()) assay::with_simd([&] { wrong = checker.find_wrong(y); });
  }
  if (wrong == size.pixels()) return {};
  const Point pixel = size.pixel(wrong);
  return describe_wrong(pixel, labels[wrong], checker.right_label(pixel));
}

std::string describe_wrong(Point pixel, Label given, Label right) {
  return "pixel (" + std::to_string(pixel.x) + ", " + std::to_string(pixel.y) + ") has label " +
         std::to_string(given) + ", but its nearest site is " + std::to_string(right);
}

}  // namespace voronoi

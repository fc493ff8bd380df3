#include "check/check.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace voronoi {
namespace {

struct Checker {
  Size size;
  std::span<const Point> sites;
  const KdTree& tree;
  std::span<const Label> labels;

  // Each further direction spares the searches along edges of that slope.
  bool between_twins(Point pixel, Label label) const {
    static constexpr std::array<Point, 7> steps{
        {{0, 1}, {1, 1}, {-1, 1}, {2, 1}, {-2, 1}, {1, 2}, {-1, 2}}};
    return std::any_of(steps.begin(), steps.end(), [&](Point step) {
      const std::int32_t reach = std::abs(step.x);
      return pixel.x >= reach && pixel.x + reach < size.width && pixel.y >= step.y &&
             pixel.y + step.y < size.height &&
             labels[size.offset({pixel.x + step.x, pixel.y + step.y})] == label &&
             labels[size.offset({pixel.x - step.x, pixel.y - step.y})] == label;
    });
  }

  Label right_label(Point pixel) const {
    const Label claimed = labels[size.offset(pixel)];
    const Label guess = claimed < sites.size() ? claimed : 0;
    return tree.nearest(pixel, {sites[guess], guess});
  }

  // The offset of a wrong pixel in the row, or that of the end of the map.
  std::size_t find_wrong(std::int32_t y) const {
    const Label* row = &labels[size.offset({0, y})];
    for (std::int32_t x = 0; x < size.width; ++x) {
      const Label label = row[x];
      if (x > 0 && x + 1 < size.width && row[x - 1] == label && row[x + 1] == label) continue;
      if (!between_twins({x, y}, label) && right_label({x, y}) != label) return size.offset({x, y});
    }
    return size.pixels();
  }
};

}  // namespace

std::string check_labels(Size size, std::span<const Point> sites, const KdTree& tree,
                         std::span<const Label> labels) {
  const Checker checker{size, sites, tree, labels};
  std::size_t wrong = size.pixels();
#pragma omp parallel for schedule(dynamic, 16) reduction(min : wrong) if (size.pixels() > 1 << 16)
  for (std::int32_t y = 0; y < size.height; ++y) {
    if (wrong >= size.pixels()) wrong = checker.find_wrong(y);
  }
  if (wrong == size.pixels()) return {};
  const Point pixel = size.pixel(wrong);
  return "pixel (" + std::to_string(pixel.x) + ", " + std::to_string(pixel.y) + ") has label " +
         std::to_string(labels[wrong]) + ", but its nearest site is " +
         std::to_string(checker.right_label(pixel));
}

}  // namespace voronoi

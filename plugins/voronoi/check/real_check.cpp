#include "check/real_check.hpp"

#include "check/check.hpp"
#include "tile.hpp"

#include <assay/support/simd.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <tuple>

namespace voronoi {
namespace {

constexpr double rounding = 0x1p-49;  // Of a difference of two distances.

using Triple = std::array<double, 3>;

struct Rival {
  Triple at;
  Label label;
};
using Rivals = std::vector<Rival>;

double square_between(const Triple& from, const Triple& to) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) sum += (to[axis] - from[axis]) * (to[axis] - from[axis]);
  return sum;
}

Triple triple(Vector vector) {
  return {vector.x, vector.y, vector.z};
}

// The first of the sites in each place.
Rivals distinct(std::span<const Vector> sites) {
  Rivals rivals;
  rivals.reserve(sites.size());
  for (const Vector site : sites)
    rivals.push_back({triple(site), static_cast<Label>(rivals.size())});
  std::ranges::sort(rivals, {}, [](const Rival& rival) { return std::tie(rival.at, rival.label); });
  rivals.erase(std::ranges::unique(rivals, {}, &Rival::at).begin(), rivals.end());
  return rivals;
}

std::array<Tile, 2> halves_of(const Tile& part) {
  const auto [first, size] = part;
  const Point cut = size.width > size.height ? Point{size.width / 2, 0} : Point{0, size.height / 2};
  return {Tile{first, {cut.x > 0 ? cut.x : size.width, cut.y > 0 ? cut.y : size.height}},
          Tile{{first.x + cut.x, first.y + cut.y}, {size.width - cut.x, size.height - cut.y}}};
}

struct Interval {
  double low = INFINITY;
  double high = -INFINITY;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  Interval times(Interval other) const {
    Interval product;
    for (const double factor : {low, high}) {
      product.include(factor * other.low);
      product.include(factor * other.high);
    }
    return product;
  }
};

class RealChecker {
 public:
  RealChecker(const Surface& surface, std::span<const Vector> sites, std::span<const Label> labels)
      : surface_(surface), sites_(sites), labels_(labels) {}

  void check(const Tile& part, const Rivals& outer) {
    if (surface_.size.offset(part.origin) > first_wrong_) return;
    Rivals rivals;
    bool is_done = false;
    assay::with_simd([&] {
      rivals = contenders(part, outer);
      const std::size_t pixels = part.size.pixels();
      is_done = pixels <= 4 || (pixels <= 64 && rivals.size() <= 12) || rivals.size() == 1;
      if (is_done) check_each_pixel(part, rivals);
    });
    if (is_done) return;
    const std::array<Tile, 2> halves = halves_of(part);
    if (part.size.pixels() < 1 << 14) {
      for (const Tile& half : halves) check(half, rivals);
      return;
    }
#pragma omp task shared(halves, rivals)
    check(halves[0], rivals);
    check(halves[1], rivals);
#pragma omp taskwait
  }

  std::string verdict() const {
    if (first_wrong_ == labels_.size()) return {};
    const Point pixel = surface_.size.pixel(first_wrong_);
    std::vector<double> distances;
    distances.reserve(sites_.size());
    for (const Vector site : sites_)
      distances.push_back(std::sqrt(square_between(position(pixel), triple(site))));
    const double limit = std::ranges::min(distances) + surface_.tie;
    const auto right = std::ranges::find_if(distances, [&](double each) { return each <= limit; });
    return describe_wrong(pixel, labels_[first_wrong_],
                          static_cast<Label>(right - distances.begin()));
  }

 private:
  Triple position(Point pixel) const {
    const Row row = surface_.rows[pixel.y];
    return {row.radius * surface_.columns[pixel.x].x, row.radius * surface_.columns[pixel.x].y,
            row.z};
  }

  std::array<Interval, 3> box_around(const Tile& part) const {
    Interval xs;
    Interval ys;
    for (const Column column : std::span(surface_.columns + part.origin.x, part.size.width)) {
      xs.include(column.x);
      ys.include(column.y);
    }
    Interval radii;
    Interval zs;
    for (const Row row : std::span(surface_.rows + part.origin.y, part.size.height)) {
      radii.include(row.radius);
      zs.include(row.z);
    }
    return {radii.times(xs), radii.times(ys), zs};
  }

  // All but those that are further than the witness, by more than a tie, all over the part.
  Rivals contenders(const Tile& part, const Rivals& rivals) const {
    const std::array<Interval, 3> box = box_around(part);
    const Triple middle = position(part.centre());
    Triple witness{};
    double least = INFINITY;
    for (const Rival& rival : rivals) {
      const double square = square_between(middle, rival.at);
      if (square < least) least = square, witness = rival.at;
    }
    double furthest = 0;
    for (int axis = 0; axis < 3; ++axis)
      furthest += std::max(witness[axis] - box[axis].low, box[axis].high - witness[axis]);
    const double near_tie = surface_.tie + 2 * rounding;
    const double allowance = near_tie * (2 * furthest + near_tie);
    Rivals kept(rivals.size());
    std::size_t count = 0;
    for (const Rival& rival : rivals) {
      double lag = 0;  // Its squared distance minus the witness's, at the best corner.
      for (int axis = 0; axis < 3; ++axis) {
        const double step = rival.at[axis] - witness[axis];
        lag += std::min(step * (step + 2 * (witness[axis] - box[axis].low)),
                        step * (step + 2 * (witness[axis] - box[axis].high)));
      }
      kept[count] = rival;
      count += lag <= allowance ? 1 : 0;
    }
    kept.resize(count);
    return kept;
  }

  bool is_right(Point pixel, Label claimed, const Rivals& rivals) const {
    if (rivals.size() == 1) return claimed == rivals[0].label;
    const Triple at = position(pixel);
    double least = INFINITY;
    double least_before = INFINITY;  // Among lower indices.
    double own = INFINITY;
    for (const Rival& rival : rivals) {
      const double square = square_between(at, rival.at);
      least = std::min(least, square);
      least_before = std::min(least_before, rival.label < claimed ? square : INFINITY);
      own = std::min(own, rival.label == claimed ? square : INFINITY);
    }
    const double edge = std::sqrt(least) + surface_.tie;
    return own <= (edge + rounding) * (edge + rounding) &&
           least_before > (edge - rounding) * (edge - rounding);
  }

  void check_each_pixel(const Tile& part, const Rivals& rivals) {
    for (std::int32_t y = part.origin.y; y < part.origin.y + part.size.height; ++y) {
      for (std::int32_t x = part.origin.x; x < part.origin.x + part.size.width; ++x) {
        const std::size_t offset = surface_.size.offset({x, y});
        if (is_right({x, y}, labels_[offset], rivals)) continue;
        std::size_t known = first_wrong_;
        while (offset < known && !first_wrong_.compare_exchange_weak(known, offset)) {
        }
        return;
      }
    }
  }

  const Surface& surface_;
  std::span<const Vector> sites_;
  std::span<const Label> labels_;
  std::atomic<std::size_t> first_wrong_{labels_.size()};
};

}  // namespace

std::string check_real_labels(const Surface& surface, std::span<const Vector> sites,
                              std::span<const Label> labels) {
  RealChecker checker(surface, sites, labels);
  const Rivals rivals = distinct(sites);
#pragma omp parallel if (labels.size() > 1 << 16)
#pragma omp single
  checker.check({{0, 0}, surface.size}, rivals);
  return checker.verdict();
}

}  // namespace voronoi

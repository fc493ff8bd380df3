#include "sites/point_file.hpp"

#include <algorithm>
#include <cmath>

namespace voronoi {
namespace {

using Coordinates = std::array<double, 2>;

std::vector<Coordinates> read_points(const PointLayout& layout, Placement placement) {
  const auto name = [&](int axis) {
    return layout.header.empty() ? std::string(1, "xy"[axis]) : layout.header[layout.columns[axis]];
  };
  const auto fault_of = [&](std::size_t axis, double number) -> std::string {
    const int degrees = axis == 0 ? 360 : 90;
    if (layout.geographic && std::abs(number) > degrees) {
      return "is beyond " + std::to_string(degrees) + " degrees";
    }
    const bool too_far = placement == Placement::pixels && std::abs(number) > max_coordinate;
    return too_far ? "is beyond the limit of 2^23 pixels" : "";
  };
  const std::vector<double> numbers =
      assay::read_numbers(layout, {name(0), name(1)}, fault_of, layout.geographic);
  if (numbers.empty()) {
    throw assay::CsvError(layout.start.line, "there are no points below this header");
  }
  std::vector<Coordinates> points(numbers.size() / 2);
  for (std::size_t index = 0; index < points.size(); ++index) {
    points[index] = {numbers[2 * index], numbers[2 * index + 1]};
  }
  return points;
}

std::int32_t nearest_pixel(long double position) {
  return static_cast<std::int32_t>(std::floor(position + 0.5L));
}

// In long double, whose range holds the extent of any two doubles.
std::vector<Point> fit(const std::vector<Coordinates>& points, Size size) {
  const std::array<long double, 2> room{size.width - 1.0L, size.height - 1.0L};
  std::array<long double, 2> middle{};
  long double scale = INFINITY;
  for (const int axis : {0, 1}) {
    const auto [low, high] =
        std::minmax_element(points.begin(), points.end(),
                            [&](auto& left, auto& right) { return left[axis] < right[axis]; });
    const long double extent = static_cast<long double>((*high)[axis]) - (*low)[axis];
    middle[axis] = (*low)[axis] + extent / 2;
    if (extent > 0) scale = std::min(scale, room[axis] / extent);
  }
  if (std::isinf(scale)) scale = 0;  // All the points are one.
  std::vector<Point> sites;
  sites.reserve(points.size());
  for (const auto& [x, y] : points) {
    sites.push_back({nearest_pixel(room[0] / 2 + (x - middle[0]) * scale),
                     nearest_pixel(room[1] / 2 - (y - middle[1]) * scale)});
  }
  return sites;
}

}  // namespace

std::vector<Point> read_sites(const std::filesystem::path& path, const ColumnNames& names,
                              Placement placement, Size size) {
  const std::vector<Coordinates> points = assay::read_csv_file(path, [&](std::string_view text) {
    return read_points(find_layout(text, names), placement);
  });
  if (placement == Placement::fit) return fit(points, size);
  std::vector<Point> sites;
  sites.reserve(points.size());
  for (const auto& [x, y] : points) sites.push_back({nearest_pixel(x), nearest_pixel(y)});
  return sites;
}

}  // namespace voronoi

#include "sites/point_file.hpp"

#include <algorithm>
#include <cmath>

namespace voronoi {
namespace {

using assay::CsvError;
using assay::CsvRow;
using Coordinates = std::array<double, 2>;

class PointReader {
 public:
  PointReader(PointLayout layout, Placement placement)
      : layout_(std::move(layout)),
        placement_(placement),
        marks_(layout_.start.delimiter == ';' || layout_.geographic) {}

  std::vector<Coordinates> read() {
    std::vector<Coordinates> points;
    layout_.start.each_row(layout_.header, [&](const CsvRow& row) {
      if (!is_comment(row)) points.push_back(point(row));
    });
    if (points.empty()) throw CsvError(layout_.start.line, "there are no points below this header");
    marks_.check();
    return points;
  }

 private:
  // An id such as "# 12" still starts a row of data.
  bool is_comment(const CsvRow& row) const {
    const auto has_number = [&](std::size_t column) {
      return column < row.fields.size() && assay::TableStart::number(row.fields[column]);
    };
    const bool has_id = layout_.columns[0] > 0 && layout_.columns[1] > 0;
    return assay::starts_comment(row.fields[0]) &&
           !(has_id && std::any_of(layout_.columns.begin(), layout_.columns.end(), has_number));
  }

  Coordinates point(const CsvRow& row) {
    const std::size_t most = layout_.header.empty() ? 2 : layout_.header.size();
    if (row.fields.size() > most) {
      throw CsvError(row.line, "this row has " + std::to_string(row.fields.size()) +
                                   " fields, not " + std::to_string(most) +
                                   "; is a separator inside a value?");
    }
    return {coordinate(row, 0), coordinate(row, 1)};
  }

  double coordinate(const CsvRow& row, int axis) {
    const std::size_t column = layout_.columns[axis];
    const std::string field = column < row.fields.size() ? row.fields[column] : "";
    const auto reject = [&](const std::string& cause) {
      const std::string name =
          layout_.header.empty() ? std::string(1, "xy"[axis]) : layout_.header[column];
      return CsvError(row.line,
                      name + (field.empty() ? " " : " '" + assay::excerpt(field) + "' ") + cause);
    };
    const std::optional<double> value = assay::TableStart::number(field);
    if (!value) throw reject(field.empty() ? "is missing" : "is not a number");
    const int degrees = axis == 0 ? 360 : 90;
    if (layout_.geographic && std::abs(*value) > degrees) {
      throw reject("is beyond " + std::to_string(degrees) + " degrees");
    }
    if (placement_ == Placement::pixels && std::abs(*value) > max_coordinate) {
      throw reject("is beyond the limit of 2^23 pixels");
    }
    marks_.note(field, row.line);
    if (axis == 0) totals_.note(row, *value);
    return *value;
  }

  PointLayout layout_;
  Placement placement_;
  assay::DecimalMarks marks_;
  assay::TotalsGuard totals_;
};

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
    return PointReader(find_layout(text, names), placement).read();
  });
  if (placement == Placement::fit) return fit(points, size);
  std::vector<Point> sites;
  sites.reserve(points.size());
  for (const auto& [x, y] : points) sites.push_back({nearest_pixel(x), nearest_pixel(y)});
  return sites;
}

}  // namespace voronoi

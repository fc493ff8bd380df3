#include "sites/point_file.hpp"

#include <assay/support/csv_numbers.hpp>

namespace voronoi {
namespace {

using Coordinates = std::array<double, 2>;
using Axes = std::vector<assay::FieldTest>;  // For the names of x and y.

// With `is_whole`, no more than a unit may go with the word.
Axes axes_named(const std::string& x, const std::string& y, bool is_whole) {
  const std::string before = is_whole ? "((deg|dd|m|km|px|coord(inate)?) )*(" : R"((\w+ ){0,3}()";
  const std::string after =
      is_whole ? ")( (deg(rees)?|dd|m|km|px|coord(inate)?))*" : R"()\d*( \w+){0,2})";
  return {assay::words_fit(before + x + after), assay::words_fit(before + y + after)};
}

struct UsualNames {
  Axes plain = axes_named("x", "y", true);
  Axes geographic = axes_named("lon|long|lng|longitude", "lat|latitude", true);
  Axes loosely_geographic = axes_named(R"(\w*(lon|long|lng|longitude?)|lon(dd|deg)|l ?nge)",
                                       R"(\w*(lat|latitude?)|lat(dd|deg)|breite)", false);
  Axes loosely_plain =
      axes_named(R"((pos|coord|utm)?x(pos|coord|val)?|\w*easting|east|e|col|column)",
                 R"((pos|coord|utm)?y(pos|coord|val)?|\w*northing|north|n|row)", false);
};

assay::Columns find_coordinates(assay::CsvTable& table, const ColumnNames& names,
                                const UsualNames& usual) {
  const std::string how = table.how_to_choose = "; choose with x_column and y_column";
  if (!names[0].empty()) {
    assay::Columns columns = table.find_header({assay::named(names[0]), assay::named(names[1])});
    if (!columns.empty()) return columns;
    throw assay::TextError(1, "no header has both '" + names[0] + "' and '" + names[1] + "'");
  }
  for (const Axes& axes :
       {usual.plain, usual.geographic, usual.loosely_geographic, usual.loosely_plain}) {
    assay::Columns columns = table.find_header(axes);
    if (columns.empty()) continue;
    if (table.has(usual.plain) && table.has(usual.geographic))
      table.fail("it has both x, y and longitude, latitude" + how);
    return columns;
  }
  assay::Columns columns = table.find_data(assay::is_number_or_gap);
  if (columns.empty())
    throw assay::TextError(
        1, "found neither columns named x and y or longitude and latitude, nor two of numbers");
  if (columns.size() != 2)
    table.fail("this table has " + std::to_string(columns.size()) +
               " column(s), and no header names x and y or longitude and latitude; add one, or "
               "give x_column and y_column");
  const assay::Fields& header = table.header();
  for (const Axes& axes : {usual.loosely_geographic, usual.loosely_plain}) {
    if (!header.empty() && ((axes[1](header[0]) && !axes[1](header[1])) ||
                            (axes[0](header[1]) && !axes[0](header[0]))))
      table.fail("this header seems to put y before x" + how);
  }
  return columns;
}

std::vector<Coordinates> read_points(std::string_view text, const ColumnNames& names,
                                     Placement placement) {
  static const UsualNames usual;
  assay::CsvTable table(text);
  const assay::Columns columns = find_coordinates(table, names, usual);
  const assay::Fields& header = table.header();
  const assay::Fields shown = header.empty()
                                  ? assay::Fields{"x", "y"}
                                  : assay::Fields{header[columns[0]], header[columns[1]]};
  const bool in_degrees = usual.geographic[0](shown[0]) && usual.geographic[1](shown[1]);
  const auto fault_of = [&](std::size_t axis, double number) -> std::string {
    const int degrees = axis == 0 ? 360 : 90;
    if (in_degrees && std::abs(number) > degrees)
      return "is beyond " + std::to_string(degrees) + " degrees";
    const bool too_far = placement == Placement::pixels && std::abs(number) > max_coordinate;
    return too_far ? "is beyond the limit of 2^23 pixels" : "";
  };
  const bool is_geographic =
      usual.loosely_geographic[0](shown[0]) && usual.loosely_geographic[1](shown[1]);
  const std::vector<double> numbers =
      assay::read_numbers(table, columns, shown, fault_of, is_geographic);
  if (numbers.empty()) table.fail("there are no points below this header");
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
  const std::vector<Coordinates> points = assay::read_csv_file(
      path, [&](std::string_view text) { return read_points(text, names, placement); });
  if (placement == Placement::fit) return fit(points, size);
  std::vector<Point> sites;
  sites.reserve(points.size());
  for (const auto& [x, y] : points) sites.push_back({nearest_pixel(x), nearest_pixel(y)});
  return sites;
}

}  // namespace voronoi

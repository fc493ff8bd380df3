#include "sites/point_file.hpp"

#include <assay/support/csv_numbers.hpp>

namespace voronoi {
namespace {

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

// What the two headers say of their numbers.
struct Meaning {
  Meaning(const assay::Fields& shown, const UsualNames& usual) {
    // As in "X (lon)".
    static const Axes in_brackets{assay::fits(R"(.*[(\[](lon|long|lng|longitude)\b.*)"),
                                  assay::fits(R"(.*[(\[](lat|latitude)\b.*)")};
    static const assay::FieldTest is_length = assay::fits(R"(.*[^a-z](k?m|ft|mi|px)[\])]?)");
    const auto names = [&](std::size_t axis, std::size_t column) {
      return usual.loosely_geographic[axis](shown[column]) || in_brackets[axis](shown[column]);
    };
    const bool are_lengths = is_length(shown[0]) && is_length(shown[1]);
    is_geographic = names(0, 0) && names(1, 1) && !are_lengths;
    is_swapped = names(1, 0) && names(0, 1) && !are_lengths;
    is_surely_degrees =
        usual.geographic[0](shown[0]) && usual.geographic[1](shown[1]) && !are_lengths;
  }

  bool is_geographic;
  bool is_swapped;
  bool is_surely_degrees;
};

// Refuses headers that would be misread as degrees east and north.
void check_for_earth(const assay::CsvTable& table, const assay::Fields& shown, Meaning meaning) {
  static const assay::FieldTest in_radians =
      assay::fits(R"(.*([^a-z]|lon|long|lat|itude)rad(ians?)?[\])]?)");
  static const assay::FieldTest is_colatitude = assay::words_fit(R"((\w+ )*co ?lat.*)");
  if (in_radians(shown[0]) || in_radians(shown[1]))
    table.fail("longitude and latitude must be in degrees, not radians");
  if (is_colatitude(shown[1])) table.fail("give the latitude, not the colatitude");
  if (meaning.is_swapped) {
    table.fail(
        "x_column must be the longitude and y_column the latitude; swap them, or give "
        "coordinates: plane");
  }
}

PointFile parse(std::string_view text, const ColumnNames& names, std::optional<Placement> given) {
  static const UsualNames usual;
  assay::CsvTable table(text);
  const assay::Columns columns = find_coordinates(table, names, usual);
  const assay::Fields& header = table.header();
  const assay::Fields shown = header.empty()
                                  ? assay::Fields{"x", "y"}
                                  : assay::Fields{header[columns[0]], header[columns[1]]};
  const Meaning meaning(shown, usual);
  const bool in_degrees = meaning.is_surely_degrees;
  const Placement placement = given.value_or(
      meaning.is_geographic || meaning.is_swapped ? Placement::earth : Placement::plane);
  if (placement == Placement::earth) check_for_earth(table, shown, meaning);
  const auto fault_of = [&](std::size_t axis, double number) -> std::string {
    const int degrees = axis == 0 ? 360 : 90;
    if ((in_degrees || placement == Placement::earth) && std::abs(number) > degrees) {
      return "is beyond " + std::to_string(degrees) + " degrees" +
             (in_degrees ? "" : "; for other units, give coordinates: plane");
    }
    const bool too_far = placement == Placement::pixels && std::abs(number) > max_coordinate;
    return too_far ? "is beyond the limit of 2^23 pixels" : "";
  };
  const std::vector<double> numbers = assay::read_numbers(
      table, columns, shown, fault_of, meaning.is_geographic || placement == Placement::earth);
  if (numbers.empty()) table.fail("there are no points below this header");
  std::vector<Coordinates> points(numbers.size() / 2);
  for (std::size_t index = 0; index < points.size(); ++index) {
    points[index] = {numbers[2 * index], numbers[2 * index + 1]};
  }
  return {std::move(points), placement};
}

}  // namespace

PointFile read_points(const std::filesystem::path& path, const ColumnNames& names,
                      std::optional<Placement> placement) {
  return assay::read_csv_file(path,
                              [&](std::string_view text) { return parse(text, names, placement); });
}

}  // namespace voronoi

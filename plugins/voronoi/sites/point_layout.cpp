#include "sites/point_layout.hpp"

#include <algorithm>

namespace voronoi {
namespace {

using assay::CsvError;
using Fields = std::vector<std::string>;

bool is_one_of(const std::string& word, std::initializer_list<const char*> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// "Latitude (deg)", "# lat" and "LATITUDE_DEG" are all "latitude".
std::string canonical(const std::string& header) {
  std::string name;
  for (const std::string& word : assay::header_words(header)) {
    if (!is_one_of(word, {"deg", "degrees", "dd", "m", "km", "px", "coord", "coordinate"}))
      name += word;
  }
  if (is_one_of(name, {"lon", "long", "lng"})) return "longitude";
  return name == "lat" ? "latitude" : name;
}

using Columns = std::vector<std::size_t>;

template <class Normalise>
std::optional<Columns> find_pair(const PointLayout& layout, const ColumnNames& wanted,
                                 Normalise normalise) {
  Fields names(layout.header.size());
  std::transform(layout.header.begin(), layout.header.end(), names.begin(), normalise);
  Columns columns(2);
  for (const int axis : {0, 1}) {
    columns[axis] = std::find(names.begin(), names.end(), normalise(wanted[axis])) - names.begin();
    if (columns[axis] == names.size()) return {};
  }
  for (const std::string& name : wanted) {
    if (std::count(names.begin(), names.end(), normalise(name)) == 1) continue;
    throw CsvError(layout.start.line, "more than one column could be '" + name +
                                          "'; choose with x_column and y_column");
  }
  return columns;
}

// Takes the row in layout.header as the header, if it names both coordinates.
bool adopt_header(PointLayout& layout, const ColumnNames& names) {
  std::optional<Columns> columns;
  if (!names[0].empty()) {
    columns = find_pair(layout, names, assay::lower_case);
  } else {
    const auto plain = find_pair(layout, {"x", "y"}, canonical);
    const auto geographic = find_pair(layout, {"longitude", "latitude"}, canonical);
    if (plain && geographic) {
      throw CsvError(layout.start.line,
                     "it has both x, y and longitude, latitude; choose with x_column and y_column");
    }
    columns = plain ? plain : geographic;
  }
  if (!columns) return false;
  layout.columns = *columns;
  layout.geographic = canonical(layout.header[layout.columns[0]]) == "longitude" &&
                      canonical(layout.header[layout.columns[1]]) == "latitude";
  return true;
}

std::optional<PointLayout> with_bare_columns(const assay::TableStart& start) {
  const std::size_t fields = start.data_row().size();
  if (fields == 0) return {};
  if (fields == 2) return PointLayout{{start, {}, {0, 1}}};
  throw CsvError(
      start.line,
      "this row has " + std::to_string(fields) +
          " field(s), and no header above it names x and y or longitude and latitude; add one, "
          "or give x_column and y_column");
}

}  // namespace

PointLayout find_layout(std::string_view text, const ColumnNames& names) {
  const auto headed = assay::find_table(text, [&](const assay::TableStart& start) {
    PointLayout layout{{start, start.header(), {}}};
    return adopt_header(layout, names) ? std::optional(layout) : std::nullopt;
  });
  if (headed) return *headed;
  if (!names[0].empty()) {
    throw CsvError(1, "no header has both '" + names[0] + "' and '" + names[1] + "'");
  }
  if (const auto bare = assay::find_table(text, with_bare_columns)) return *bare;
  throw CsvError(
      1, "found neither columns named x and y or longitude and latitude, nor two of numbers");
}

}  // namespace voronoi

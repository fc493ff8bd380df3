#include "sites/point_layout.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace voronoi {
namespace {

using assay::CsvError;
using Fields = std::vector<std::string>;

constexpr std::size_t most_title_lines = 100;

// The comma comes late because it can also be a decimal mark.
constexpr std::array delimiters{'\t', ';', '|', ',', ' '};

bool is_one_of(const std::string& word, std::initializer_list<const char*> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string lower_case(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

// "Latitude (deg)", "# lat" and "LATITUDE_DEG" are all "latitude".
std::string canonical(const std::string& header) {
  std::string letters = lower_case(header.substr(0, header.find_first_of("([")));
  std::replace_if(
      letters.begin(), letters.end(),
      [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  std::istringstream words(letters);
  std::string name;
  for (std::string word; words >> word;) {
    if (!is_one_of(word, {"deg", "degrees", "dd", "m", "km", "px", "coord", "coordinate"}))
      name += word;
  }
  if (is_one_of(name, {"lon", "long", "lng"})) return "longitude";
  return name == "lat" ? "latitude" : name;
}

using Columns = std::array<std::size_t, 2>;

template <class Normalise>
std::optional<Columns> find_pair(const PointLayout& layout, const ColumnNames& wanted,
                                 Normalise normalise) {
  Fields names(layout.header.size());
  std::transform(layout.header.begin(), layout.header.end(), names.begin(), normalise);
  Columns columns{};
  for (const int axis : {0, 1}) {
    columns[axis] = std::find(names.begin(), names.end(), normalise(wanted[axis])) - names.begin();
    if (columns[axis] == names.size()) return {};
  }
  for (const std::string& name : wanted) {
    if (std::count(names.begin(), names.end(), normalise(name)) == 1) continue;
    throw CsvError(layout.line, "more than one column could be '" + name +
                                    "'; choose with x_column and y_column");
  }
  return columns;
}

// Takes the row in layout.header as the header, if it names both coordinates.
bool adopt_header(PointLayout& layout, const ColumnNames& names) {
  std::optional<Columns> columns;
  if (!names[0].empty()) {
    columns = find_pair(layout, names, lower_case);
  } else {
    const auto plain = find_pair(layout, {"x", "y"}, canonical);
    const auto geographic = find_pair(layout, {"longitude", "latitude"}, canonical);
    if (plain && geographic) {
      throw CsvError(layout.line,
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

// The row that starts the text, or nothing if its first line is blank or no row with this
// delimiter.
Fields first_row(std::string_view text, char delimiter) {
  assay::CsvRow row;
  try {
    if (assay::CsvReader(text, delimiter).next(row) && row.line == 1) return row.fields;
  } catch (const CsvError&) {
    // With the wrong delimiter, quotes turn up in the wrong places.
  }
  return {};
}

bool is_number(const std::string& field) {
  return parse_coordinate(field).has_value();
}

// Calls visit(layout) for each of the first lines with each delimiter, until it returns true.
template <class Visit>
std::optional<PointLayout> search(std::string_view text, Visit visit) {
  for (std::size_t line = 1; line <= most_title_lines && !text.empty(); ++line) {
    for (const char delimiter : delimiters) {
      PointLayout layout{text, line, delimiter, first_row(text, delimiter)};
      if (visit(layout)) return layout;
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return {};
}

// Split at blanks, a title such as "Sites by x and y" has the names too. But a header comes right
// before the data, and has as many fields.
bool heads_blank_separated_data(const PointLayout& layout) {
  const std::size_t start = layout.text.find_first_not_of('\n', layout.text.find('\n'));
  if (start == std::string_view::npos) return false;
  const Fields next = first_row(layout.text.substr(start), ' ');
  return next.size() == layout.header.size() && std::any_of(next.begin(), next.end(), is_number);
}

// Two bare columns start at the first row with a number for a field; words do not make a row data.
bool starts_bare_columns(PointLayout& layout) {
  const Fields fields = std::move(layout.header);
  layout.header.clear();
  if (fields.size() < (layout.delimiter == delimiters.back() ? 1 : 2) || starts_comment(fields[0]))
    return false;
  if (layout.delimiter == ' ' ? !is_number(fields[0])
                              : std::none_of(fields.begin(), fields.end(), is_number)) {
    return false;
  }
  if (fields.size() == 2) return true;
  throw CsvError(
      layout.line,
      "this row has " + std::to_string(fields.size()) +
          " field(s), and no header above it names x and y or longitude and latitude; add one, "
          "or give x_column and y_column");
}

}  // namespace

bool starts_comment(const std::string& first_field) {
  return first_field == "#" || first_field.starts_with("# ");
}

std::optional<double> parse_coordinate(std::string_view field) {
  const std::string plain = assay::replace_all(assay::replace_all(field, "°", ""), "\u00A0", " ");
  return assay::parse_decimal(assay::trim(plain));
}

PointLayout find_layout(std::string_view text, const ColumnNames& names) {
  const auto headed = search(text, [&](PointLayout& layout) {
    if (layout.delimiter == ' ') {
      if (!layout.header.empty() && layout.header[0] == "#")
        layout.header.erase(layout.header.begin());  // NumPy's
      if (!heads_blank_separated_data(layout)) return false;
    }
    return adopt_header(layout, names);
  });
  if (headed) return *headed;
  if (!names[0].empty()) {
    throw CsvError(1, "no header has both '" + names[0] + "' and '" + names[1] + "'");
  }
  if (const auto bare = search(text, starts_bare_columns)) return *bare;
  throw CsvError(
      1, "found neither columns named x and y or longitude and latitude, nor two of numbers");
}

}  // namespace voronoi

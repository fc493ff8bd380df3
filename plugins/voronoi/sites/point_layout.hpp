// Finds where the data of a point file starts, how it is separated, and which columns to read.
#pragma once

#include <assay/support/csv.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace voronoi {

// The headers of the x and y columns; both empty to look for the usual ones.
using ColumnNames = std::array<std::string, 2>;

struct PointLayout {
  std::string_view text;  // From the header, or from the first point if there is none.
  std::size_t line = 1;
  char delimiter = ',';
  std::vector<std::string> header;
  std::array<std::size_t, 2> columns{0, 1};
  bool geographic = false;
};

// Throws assay::CsvError.
PointLayout find_layout(std::string_view text, const ColumnNames& names);

// "# " starts a comment. '#' alone does not: that may be an id, or a spreadsheet's #N/A.
bool starts_comment(const std::string& first_field);

// A number, perhaps with a degree sign.
std::optional<double> parse_coordinate(std::string_view field);

}  // namespace voronoi

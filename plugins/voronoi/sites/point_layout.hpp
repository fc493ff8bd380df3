// Finds where the data of a point file starts, how it is separated, and which columns to read.
#pragma once

#include <assay/support/csv_layout.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace voronoi {

// The headers of the x and y columns; both empty to look for the usual ones.
using ColumnNames = std::array<std::string, 2>;

struct PointLayout {
  assay::TableStart start;  // At the header, or at the first point if there is none.
  std::vector<std::string> header;
  std::array<std::size_t, 2> columns{0, 1};
  bool geographic = false;
};

// Throws assay::CsvError.
PointLayout find_layout(std::string_view text, const ColumnNames& names);

}  // namespace voronoi

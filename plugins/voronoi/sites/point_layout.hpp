// Finds where the data of a point file starts, how it is separated, and which columns to read.
#pragma once

#include <assay/support/csv_numbers.hpp>

#include <array>
#include <string>
#include <string_view>

namespace voronoi {

// The headers of the x and y columns; both empty to look for the usual ones.
using ColumnNames = std::array<std::string, 2>;

struct PointLayout : assay::NumberColumns {
  bool geographic = false;
};

// Throws assay::CsvError.
PointLayout find_layout(std::string_view text, const ColumnNames& names);

}  // namespace voronoi

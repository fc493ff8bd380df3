#pragma once

#include "sites/placement.hpp"

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace voronoi {

// The headers of the x and y columns; both empty to look for the usual ones.
using ColumnNames = std::array<std::string, 2>;

struct PointFile {
  std::vector<Coordinates> points;
  Placement placement;
};

// The points of a CSV file, in its order, checked for the placement. Without one, the header
// chooses between earth and plane. Throws with the file, line and cause.
PointFile read_points(const std::filesystem::path& path, const ColumnNames& names,
                      std::optional<Placement> placement);

}  // namespace voronoi

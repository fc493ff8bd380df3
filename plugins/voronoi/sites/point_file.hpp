#pragma once

#include "map.hpp"

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace voronoi {

// The headers of the x and y columns; both empty to look for the usual ones.
using ColumnNames = std::array<std::string, 2>;

enum class Placement : std::uint8_t {
  fit,    // Scaled alike on both axes to fill the map, centred, with y (north) up.
  pixels  // Rounded to the nearest pixel, with y down; they may lie outside the map.
};

// The sites of a CSV file, in its order. Throws with the file, line and cause.
std::vector<Point> read_sites(const std::filesystem::path& path, const ColumnNames& names,
                              Placement placement, Size size);

}  // namespace voronoi

// Which variables of a file are longitudes and latitudes, and their values.
#pragma once

#include "files/netcdf.hpp"
#include "geometry/points.hpp"

#include <set>

namespace xgrid {

enum class Role : std::uint8_t { none, longitude, latitude, rotated_longitude, rotated_latitude };

// By its standard_name or its units, or else by its name.
Role role_of(const NetcdfFile& file, const Variable& variable);
bool is_named_like_longitude(const std::string& name);

// The variable with its cells' bounds, corners or edges, if the file has one.
std::optional<Variable> bounds_of(const NetcdfFile& file, const Variable& coordinate);

// The variables that describe grids: coordinates, their bounds, mappings and meshes.
std::set<std::string> grid_variables(const NetcdfFile& file);

// The longitudes or latitudes of the variable that is named as this dimension, if there are any,
// unpacked. Sets `is_rotated` if they are.
std::vector<double> axis_values(const NetcdfFile& file, const Dimension& dimension,
                                bool& is_rotated);
// The values of a variable with one dimension, unpacked.
std::vector<double> read_axis(const NetcdfFile& file, const Variable& axis);

// Whether it only numbers the cells, from 0 or 1, as models may do and still call that degrees.
bool counts_cells(std::span<const double> values);

// A longitude or a latitude as it is stored.
struct Angles {
  Variable variable;
  bool is_latitude = false;
  bool in_radians = false;

  Angles() = default;
  Angles(const NetcdfFile& file, Variable stored, bool is_latitude);
  // Bounds have the units of their coordinate, unless they give their own.
  Angles bounds(const NetcdfFile& file, Variable sides) const;

  explicit operator bool() const { return !variable.name.empty(); }
  // In degrees, with NaN for missing ones. Of dimensions before the last `rank`, the first index.
  std::vector<double> read(const NetcdfFile& file, std::size_t rank) const;
};

std::vector<LonLat> read_points(const NetcdfFile& file, const Angles& lon, const Angles& lat,
                                std::size_t rank);

}  // namespace xgrid

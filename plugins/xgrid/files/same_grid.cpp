#include "files/same_grid.hpp"

#include <algorithm>

namespace xgrid {

void SameGridCheck::require(const Variable& field, std::span<const Dimension> horizontal) {
  if (!grid_.is_from_file() || grid_.origin.is_datas_own) return;
  const std::string key = horizontal.front().name + "/" + horizontal.back().name + "/" +
                          data_.text(field, "coordinates");
  if (!compared_.insert(key).second) return;
  // On a lat-lon tile, AxisOrder puts the rows and columns in their places.
  if (horizontal.size() == 2 && !grid_.is_lat_lon()) {
    compare_axis(horizontal[0], grid_.origin.row_lats);
    compare_axis(horizontal[1], grid_.origin.column_lons);
  }
  const auto is_its = [&](const GridVariables& grid) { return lies_on(data_, field, grid); };
  if (std::ranges::none_of(all_grids(data_), is_its)) return;
  const GridVariables theirs = find_grid(data_, data_, {field.name});
  if (theirs.form == GridVariables::Form::points &&
      std::ranges::equal(theirs.dimensions, horizontal, {}, &Dimension::id, &Dimension::id))
    compare_centres(theirs);
}

void SameGridCheck::compare_axis(const Dimension& dimension, std::span<const double> ours) const {
  bool is_rotated = false;
  const std::vector<double> theirs = axis_values(data_, dimension, is_rotated);
  if (theirs.size() != ours.size() || is_rotated != grid_.origin.is_rotated) return;
  for (std::size_t k = 0; k < ours.size() && ours.size() > 1; ++k) {
    const double step = std::remainder(ours[k] - ours[k > 0 ? k - 1 : 1], 360);
    if (!(std::fabs(std::remainder(theirs[k] - ours[k], 360)) > 0.2 * std::fabs(step))) continue;
    data_.fail("it is not on ", grid_.name(), ": its ", dimension.name, " has ", theirs[k],
               " where the grid has ", ours[k]);
  }
}

void SameGridCheck::compare_centres(const GridVariables& theirs) const {
  const std::vector<LonLat> centres =
      read_points(data_, theirs.lon, theirs.lat, theirs.dimensions.size());
  std::size_t near = 0;
  std::size_t far = 0;
  for (CellIndex cell = 0; cell < grid_.cells(); ++cell) {
    if (std::isnan(centres[cell].lon + centres[cell].lat)) continue;
    const Vector centre = to_vector(grid_.centre(cell));
    // A staggered point lies on an edge or a corner.
    const double reach = 0.3 * length(to_vector(grid_.view().corners(cell).at[0]) - centre);
    ++(length(to_vector(centres[cell]) - centre) <= reach ? near : far);
  }
  // Some models give the cells on land no true place.
  if (near >= far) return;
  data_.fail("it is not on ", grid_.name(), ": by ", theirs.lon.variable.name, " and ",
             theirs.lat.variable.name, ", ", far, " of its ", grid_.cells(),
             " cells lie elsewhere");
}

}  // namespace xgrid

#include "files/output_grid.hpp"

#include "files/coordinates.hpp"

namespace xgrid {

OutputGrid::OutputGrid(NetcdfWriter& file, const FieldReader& reader, const Grid& grid,
                       const Tile& tile, bool standard_dimension, std::set<std::string> taken)
    : file_(file),
      input_(reader.file()),
      source_(reader.grid()),
      grid_(grid),
      tile_(tile),
      standard_dimension_(standard_dimension),
      follows_fregrid_(!source_.is_from_file() && (tile.is_lat_lon || !grid.is_from_file())),
      taken_(std::move(taken)) {}

std::string OutputGrid::free_name(std::string name) const {
  while (taken_.contains(name)) name += "2";
  return name;
}

Dimension OutputGrid::add_dimension(const std::string& name, std::size_t length) {
  if (auto known = file_.find_dimension(name)) return *known;
  return file_.add_dimension(name, length);
}

std::vector<Dimension> OutputGrid::add_axes(const Field& field) {
  std::vector<Dimension> axes;
  if (follows_fregrid_ || tile_.is_lat_lon) {
    const std::vector<Dimension> theirs = field.data.horizontal();
    for (const bool is_x : {false, true}) {
      const std::string input_name = (is_x ? theirs.back() : theirs.front()).name;
      const auto axis = input_.find(input_name);
      const bool was_geographic =
          theirs.size() == 2 && source_.is_lat_lon() && axis &&
          role_of(input_, *axis) == (is_x ? Role::longitude : Role::latitude);
      const bool keeps_name = !standard_dimension_ && (follows_fregrid_ || was_geographic);
      axes.push_back(
          add_axis(keeps_name ? input_name : free_name(is_x ? "lon" : "lat"), input_name, is_x));
    }
  } else if (grid_.is_unstructured) {
    axes = {add_dimension(free_name("ncells"), tile_.cells())};
  } else {
    axes = {add_dimension(free_name("y"), tile_.ny), add_dimension(free_name("x"), tile_.nx)};
  }
  if (!tile_.is_lat_lon && !centres_) add_points(axes, follows_fregrid_ ? "geo" : "");
  return axes;
}

// On a tile that is not lat-lon, the values are nominal: as in fregrid, those of the first row's
// centres and of the first column's east edges.
Dimension OutputGrid::add_axis(const std::string& name, const std::string& input_name, bool is_x) {
  if (auto known = file_.find_dimension(name)) return *known;
  const int cells = is_x ? tile_.nx : tile_.ny;
  Dimension dimension = file_.add_dimension(name, cells);
  std::vector<double> centres;
  std::vector<double> bounds;
  for (int k = 0; k < cells; ++k) {
    const CellIndex cell = is_x ? tile_.cell(k, 0) : tile_.cell(0, k);
    const Corners corners = grid_.view().corners(cell);
    const auto along = [&](LonLat point) { return is_x ? point.lon : point.lat; };
    const auto east_middle = to_vector(corners.at[1]) + to_vector(corners.at[2]);
    centres.push_back(along(is_x || corners.is_box ? grid_.centre(cell) : to_lon_lat(east_middle)));
    bounds.insert(bounds.end(), {along(corners.at[0]), along(corners.at[2])});
  }
  const Variable axis = add_coordinate(name, {dimension}, input_name, is_x, false);
  axes_.emplace_back(axis, centres);
  if (!tile_.is_lat_lon) return dimension;
  const auto theirs = input_.find_dimension("bnds");
  const Dimension pair = add_dimension(theirs && theirs->length != 2 ? "bnds2" : "bnds", 2);
  file_.set_text(axis, "bounds", name + "_bnds");
  axes_.emplace_back(add_coordinate(name + "_bnds", {dimension, pair}, input_name, is_x, true),
                     bounds);
  return dimension;
}

Variable OutputGrid::add_coordinate(const std::string& name,
                                    const std::vector<Dimension>& dimensions,
                                    const std::string& input_name, bool is_x, bool is_bounds) {
  Variable ours = file_.add_variable(name, NC_DOUBLE, dimensions);
  const std::string word = is_x ? "longitude" : "latitude";
  const auto theirs = input_.find(input_name);
  const std::string units = theirs ? input_.text(*theirs, "units") : "";
  if (!follows_fregrid_ || input_name.empty()) {
    if (is_bounds) return ours;
    file_.set_text(ours, "standard_name", word);
    file_.set_text(ours, "long_name", word);
    file_.set_text(ours, "units", is_x ? "degrees_east" : "degrees_north");
    if (!tile_.is_lat_lon) return ours;
  } else if (theirs && !standard_dimension_ &&
             (units.starts_with("degree_") || units.starts_with("degrees_"))) {
    // Only an axis that was geographic already has words that still hold.
    for (const char* attribute : {"long_name", "standard_name", "cartesian_axis", "units"}) {
      const std::string value = input_.text(*theirs, attribute);
      if (!value.empty()) file_.set_text(ours, attribute, value);
    }
  } else {
    file_.set_text(ours, "long_name", word + (is_bounds ? " bounds" : ""));
    file_.set_text(ours, "units", is_x ? "degrees_E" : "degrees_N");
  }
  if (file_.text(ours, "cartesian_axis").empty()) file_.set_text(ours, "axis", is_x ? "X" : "Y");
  return ours;
}

void OutputGrid::add_points(const std::vector<Dimension>& axes, const std::string& prefix) {
  std::vector<Dimension> with_corners = axes;
  with_corners.push_back(add_dimension(free_name("vertices"), grid_.most_corners()));
  const auto add = [&](const std::string& stem, bool is_x) {
    const std::string name = free_name(prefix + stem);
    const Variable centres = add_coordinate(name, axes, "", is_x, false);
    const Variable corners =
        add_coordinate(free_name(name + "_bnds"), with_corners, "", is_x, true);
    file_.set_text(centres, "bounds", corners.name);
    return std::pair(centres, corners);
  };
  const auto [lon, lon_corners] = add("lon", true);
  const auto [lat, lat_corners] = add("lat", false);
  centres_ = {lon, lat};
  corners_ = {lon_corners, lat_corners};
}

std::vector<std::string> OutputGrid::coordinates() const {
  if (!centres_) return {};
  return {centres_->lat.name, centres_->lon.name};
}

void OutputGrid::write() const {
  for (const auto& [variable, values] : axes_) file_.write(variable, values);
  if (centres_) centres_->write_centres(file_, grid_, tile_.first_cell);
  if (corners_) corners_->write_corners(file_, grid_, tile_.first_cell);
}

}  // namespace xgrid

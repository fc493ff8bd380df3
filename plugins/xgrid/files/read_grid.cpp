#include "files/read_grid.hpp"

#include "files/conventions.hpp"
#include "files/find_grid.hpp"
#include "geometry/axis_cells.hpp"
#include "geometry/polygon_cells.hpp"

#include <algorithm>

namespace xgrid {
namespace {

using Form = GridVariables::Form;

enum class GridUse : std::uint8_t { own_data, source, target };

template <class T>
std::vector<T> transposed(const std::vector<T>& values, std::size_t rows, std::size_t columns) {
  const std::size_t each = values.size() / (rows * columns);
  std::vector<T> turned(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::size_t cell = at / each;
    turned[(cell % columns * rows + cell / columns) * each + at % each] = values[at];
  }
  return turned;
}

class GridReader {
 public:
  GridReader(const NetcdfFile& file, GridVariables variables, GridUse use)
      : file_(file), of_(std::move(variables)), use_(use), grid_(file.name().filename().string()) {}

  Grid read() && {
    find_shape();
    TilePoints tile = of_.form == Form::mesh     ? read_mesh()
                      : of_.form == Form::points ? read_points()
                                                 : read_axes();
    if (of_.form == Form::rotated) {
      const RotatedPole rotation = read_rotation();
      tile = unrotated(tile, rotation);
      grid_.is_rectilinear = rotation.pole.lat == 90;
      grid_.origin.kind = "rotated-pole";
    }
    grid_.add_tile("tile1", std::move(tile));
    read_mask();
    describe_origin();
    return std::move(grid_);
  }

 private:
  std::size_t cells() const { return std::size_t{1} * nx_ * ny_; }
  bool has_bounds() const { return of_.lon_bounds && of_.lat_bounds; }

  // Gives a fault of the geometry the name of its variable.
  template <class Make>
  auto about(const Angles& coordinate, Make make) const {
    try {
      return make();
    } catch (const assay::Error& fault) {
      file_.fail(coordinate.variable.name, " ", fault.what());
    }
  }

  void find_shape() {
    std::size_t columns = of_.dimensions.back().length;
    std::size_t rows = of_.dimensions.size() == 2 ? of_.dimensions[0].length : 1;
    if (columns == 0 || rows == 0) file_.fail("its grid has no cells");
    if (columns > max_cells / rows) file_.fail("its grid has over ", max_cells, " cells");
    grid_.is_unstructured = of_.dimensions.size() == 1;
    const auto sides = file_.find("grid_dims");
    if (grid_.is_unstructured && sides && sides->shape() == Indices{2}) {
      const std::vector<double> lengths = file_.read_block(*sides, {2});
      if (!(lengths[0] >= 1 && lengths[1] >= 1) ||
          std::floor(lengths[0]) * std::floor(lengths[1]) != static_cast<double>(columns))
        file_.fail("grid_dims is ", lengths[0], " x ", lengths[1], ", for ", columns, " cells");
      columns = static_cast<std::size_t>(lengths[0]);
      rows = static_cast<std::size_t>(lengths[1]);
      grid_.is_unstructured = false;
    }
    nx_ = static_cast<int>(columns);
    ny_ = static_cast<int>(rows);
  }

  std::vector<double> read_centres(const Angles& coordinate) const {
    std::vector<double> centres = coordinate.read(file_, of_.dimensions.size());
    for (const double centre : centres) {
      if (coordinate.is_latitude && std::fabs(centre) > 90.001)
        file_.fail(coordinate.variable.name, " holds ", centre, ", which is beyond a pole");
    }
    return centres;
  }

  AxisCells read_axis(const Angles& coordinate, const Angles& bounds) const {
    const std::vector<double> centres = read_centres(coordinate);
    std::vector<double> sides;
    if (bounds) {
      const std::size_t size = centres.size();
      const Indices shape = bounds.variable.shape();
      // xarray gives them a time when it joins files.
      const bool are_pairs = shape.size() >= 2 && shape.rbegin()[1] == size && shape.back() == 2;
      const bool are_edges = shape == Indices{size + 1};
      const bool is_turned = shape == Indices{2, size} && bounds.variable.dimensions[1].id ==
                                                              coordinate.variable.dimensions[0].id;
      if (!are_edges && !is_turned && !are_pairs)
        file_.fail(bounds.variable.name, " does not have two bounds for each ",
                   coordinate.variable.name);
      const std::vector<double> stored = bounds.read(file_, 2);
      for (std::size_t k = 0; k < size; ++k) {
        const std::size_t first = are_edges || is_turned ? k : 2 * k;
        sides.insert(sides.end(), {stored[first], stored[first + (is_turned ? size : 1)]});
      }
    }
    return about(coordinate, [&] { return AxisCells(centres, sides, !coordinate.is_latitude); });
  }

  void refuse_nominal_axes() const {
    const bool has_units = !file_.text(of_.lon.variable, "units").empty();
    if ((has_units && !is_from_fms(file_, of_.lon.variable)) || has_bounds()) return;
    if (!counts_cells(of_.lon.read(file_, 1)) || !counts_cells(of_.lat.read(file_, 1))) return;
    file_.fail(of_.lon.variable.name, " and ", of_.lat.variable.name,
               " only number the cells; name the grid with input_grid, input_mosaic or cube");
  }

  TilePoints read_axes() {
    refuse_nominal_axes();
    return from_axes(read_axis(of_.lon, of_.lon_bounds), read_axis(of_.lat, of_.lat_bounds));
  }

  TilePoints from_axes(AxisCells columns, const AxisCells& rows) {
    if (use_ == GridUse::target) columns.drop_empty_cells();
    grid_.is_rectilinear = true;
    grid_.origin.kind = "lon-lat";
    return rectilinear_tile(columns, rows);
  }

  RotatedPole read_rotation() const {
    std::optional<RotatedPole> found;
    for (const Variable& mapping : file_.variables()) {
      const auto lon = file_.number(mapping, "grid_north_pole_longitude");
      const auto lat = file_.number(mapping, "grid_north_pole_latitude");
      if (!lon || !lat) continue;
      const double turn = file_.number(mapping, "north_pole_grid_longitude").value_or(0);
      if (!(std::fabs(*lat) <= 90 && std::fabs(*lon) <= 720 && std::fabs(turn) <= 720))
        file_.fail(mapping.name, " puts the pole at longitude ", *lon, " and latitude ", *lat);
      if (found && (found->pole.lon != *lon || found->pole.lat != *lat))
        file_.fail("it has two rotated poles; keep the fields of one in a file of their own");
      found = {{*lon, *lat}, turn};
    }
    if (found) return *found;
    file_.fail(of_.lon.variable.name,
               " is rotated, but no variable has grid_north_pole_longitude and _latitude");
  }

  std::vector<LonLat> read_cell_centres() const {
    const std::vector<double> lons = read_centres(of_.lon);
    const std::vector<double> lats = read_centres(of_.lat);
    if (lons.size() != cells() || lats.size() != cells())
      file_.fail(of_.lon.variable.name, " and ", of_.lat.variable.name, " do not fit the cells");
    std::vector<LonLat> centres(cells());
    for (std::size_t cell = 0; cell < cells(); ++cell)
      centres[cell] = {lons[cell], std::clamp(lats[cell], -90.0, 90.0)};
    return centres;
  }

  // The dimension of the corners may come last, as in CF, or first.
  std::vector<LonLat> read_corners() const {
    const std::size_t rank = of_.dimensions.size();
    const std::span<const Dimension> all = of_.lon_bounds.variable.dimensions;
    const auto are_ours = [&](std::span<const Dimension> some) {
      return std::ranges::equal(some, of_.dimensions, {}, &Dimension::length, &Dimension::length);
    };
    const bool come_last = all.size() > rank && are_ours(all.last(rank + 1).first(rank));
    if (!come_last && (all.size() != rank + 1 || !are_ours(all.last(rank))))
      file_.fail(of_.lon_bounds.variable.name, " does not list the corners of each cell");
    std::vector<LonLat> corners =
        xgrid::read_points(file_, of_.lon_bounds, of_.lat_bounds, rank + 1);
    const std::size_t each = corners.size() / cells();
    if (each < 3) file_.fail(of_.lon_bounds.variable.name, " gives a cell only ", each, " corners");
    return come_last ? corners : transposed(corners, each, cells());
  }

  TilePoints read_points() {
    if (grid_.is_unstructured && !has_bounds()) {
      file_.fail(of_.lon.variable.name, " and ", of_.lat.variable.name,
                 " are scattered points without bounds, so they make no cells. If it is the data, "
                 "name a file that has the corners with input_grid");
    }
    std::vector<LonLat> centres = read_cell_centres();
    if (!has_bounds()) forget_placeholders(centres);
    std::vector<LonLat> corners = has_bounds() ? read_corners() : std::vector<LonLat>();
    if (!grid_.is_unstructured && ny_ > 1) {
      auto axes = about(of_.lon, [&] { return as_axes(centres, corners, nx_); });
      // Longitude may also run along the first dimension, if fields are matched by their names.
      if (!axes && use_ != GridUse::source && of_.dimensions.size() == 2 && nx_ > 1) {
        axes = about(of_.lon, [&] {
          return as_axes(transposed(centres, ny_, nx_), transposed(corners, ny_, nx_), ny_);
        });
        if (axes) std::ranges::reverse(of_.dimensions);
      }
      if (axes) return from_axes(axes->first, axes->second);
    }
    if (corners.empty())
      corners = about(of_.lon, [&] { return corners_between(centres, nx_, ny_); });
    return from_polygons(corners, centres);
  }

  TilePoints read_mesh() {
    const Variable& faces = of_.connectivity;
    const std::vector<LonLat> nodes = xgrid::read_points(file_, of_.lon_bounds, of_.lat_bounds, 1);
    const std::vector<double> numbers = file_.read_block(faces, faces.shape());
    const bool is_turned = faces.dimensions[0].id != of_.dimensions[0].id;
    const std::size_t each = numbers.size() / cells();
    const auto counts = file_.find("nEdgesOnCell");
    const bool is_mpas = faces.name == "verticesOnCell";
    const std::vector<double> used = is_mpas && counts && counts->shape() == Indices{cells()}
                                         ? file_.read_block(*counts, {cells()})
                                         : std::vector(cells(), static_cast<double>(each));
    const double start = file_.number(faces, "start_index").value_or(is_mpas ? 1 : 0);
    const double fill = file_.number(faces, "_FillValue").value_or(NAN);
    std::vector<LonLat> corners(numbers.size(), {NAN, NAN});
    for (std::size_t at = 0; at < corners.size(); ++at) {
      const auto [cell, corner] = std::pair(at / each, at % each);
      const double number = numbers[is_turned ? corner * cells() + cell : at];
      const bool is_padding = number < 0 || number == fill || std::isnan(number) ||
                              static_cast<double>(corner) >= used[cell];
      if (is_padding || (is_mpas && number == 0)) continue;
      if (!(number >= start && number - start < static_cast<double>(nodes.size()))) {
        file_.fail(faces.name, " names node ", number, ", but the ", nodes.size(),
                   " nodes count from ", start);
      }
      corners[at] = nodes[static_cast<std::size_t>(number - start)];
    }
    return from_polygons(corners, of_.lon ? read_cell_centres() : std::vector<LonLat>());
  }

  TilePoints from_polygons(std::span<const LonLat> corners, std::vector<LonLat> centres) {
    grid_.origin.kind = grid_.is_unstructured ? "unstructured" : "curvilinear";
    TilePoints tile = polygon_tile(corners, nx_, ny_);
    for (std::size_t cell = 0; cell < cells(); ++cell) {
      const std::size_t at = cell * tile.own_corners;
      if (tile.lons[at] == tile.lons[at + 1] && tile.lats[at] == tile.lats[at + 1])
        grid_.masked.push_back(cell);
      if (!centres.empty() && std::isnan(centres[cell].lon + centres[cell].lat))
        centres[cell] = {tile.lons[at], tile.lats[at]};
    }
    grid_.origin.cells_without_area = grid_.masked.size();
    tile.centres = std::move(centres);
    return tile;
  }

  void read_mask() {
    const auto mask = file_.find("grid_imask");
    if (!mask || product(mask->shape()) != cells()) return;
    const std::vector<double> counts = file_.read_block(*mask, mask->shape());
    const Tile& tile = grid_.tiles()[0];
    for (int j = 0; j < tile.ny; ++j) {
      for (int i = 0; i < tile.nx; ++i) {
        if (counts[std::size_t{1} * j * nx_ + i] == 0) grid_.masked.push_back(tile.cell(i, j));
      }
    }
  }

  void describe_origin() {
    Grid::Origin& origin = grid_.origin;
    origin.has_bounds = has_bounds();
    for (const Dimension& dimension : of_.dimensions) origin.dimensions.push_back(dimension.name);
    origin.is_datas_own = use_ == GridUse::own_data;
    origin.lon = (of_.lon ? of_.lon : of_.lon_bounds).variable.name;
    origin.lat = (of_.lat ? of_.lat : of_.lat_bounds).variable.name;
    if (of_.dimensions.size() == 1) return;
    origin.column_lons = axis_values(file_, of_.dimensions[1], origin.is_rotated);
    origin.row_lats = axis_values(file_, of_.dimensions[0], origin.is_rotated);
  }

  const NetcdfFile& file_;
  GridVariables of_;
  GridUse use_;
  Grid grid_;
  int nx_ = 0;
  int ny_ = 0;
};

// An ocean model's axes are only nominal where its fields name other coordinates.
void refuse_absent_coordinates(const NetcdfFile& file, const Variable& field,
                               const GridVariables& grid) {
  for (const std::string& name : names_in(file.text(field, "coordinates"))) {
    if (!is_named_like_longitude(name) || file.find(name)) continue;
    file.fail(field.name, " has the coordinate ", name,
              ", which is not in it. Name a file that has it with input_grid, or this file if ",
              grid.lon.variable.name, " and ", grid.lat.variable.name, " are the true ones");
  }
}

}  // namespace

Grid read_source_grid(const NetcdfFile& file, const NetcdfFile* data,
                      const std::vector<std::string>& fields) {
  const bool is_own = data == &file;
  const GridVariables found = find_grid(file, data != nullptr ? *data : file, fields);
  Grid grid = GridReader(file, found, is_own ? GridUse::own_data : GridUse::source).read();
  if (data == nullptr) return grid;
  const std::set<std::string> parts = grid_variables(*data);
  for (const Variable& field : data->variables()) {
    const bool is_named = std::ranges::count(fields, field.name) > 0;
    if (parts.contains(field.name) && !is_named) continue;
    if (lies_on(*data, field, found)) grid.origin.fields.insert(field.name);
    if (is_own && (is_named || fields.empty())) refuse_absent_coordinates(file, field, found);
  }
  return grid;
}

Grid read_target_grid(const NetcdfFile& file) {
  return GridReader(file, find_grid(file, file, {}), GridUse::target).read();
}

}  // namespace xgrid

#pragma once

#include "geometry/grid_view.hpp"

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace xgrid {

inline constexpr std::int64_t max_cells = (std::int64_t{1} << 31) - 1;

// The points of one tile, in degrees, as 2-D arrays or, for a lat-lon tile, as two axes.
struct TilePoints {
  int nx = 0;
  int ny = 0;
  bool is_lat_lon = false;
  std::vector<double> lons;  // Of the corners.
  std::vector<double> lats;
  std::vector<LonLat> centres;  // Of each cell; may be left empty for the middle of the corners.
  int own_corners = 0;          // As in Tile.
};

class Grid {
 public:
  // `name` is what messages call it.
  explicit Grid(std::string name) : name_(std::move(name)) {}

  // Throws assay::Error for points that cannot be a tile.
  void add_tile(const std::string& tile_name, TilePoints points);

  GridView view() const;
  const std::string& name() const { return name_; }
  CellIndex cells() const { return cells_; }
  std::span<const Tile> tiles() const { return tiles_; }
  std::span<const std::string> tile_names() const { return tile_names_; }
  std::span<const double> lons() const { return lons_; }
  std::span<const double> lats() const { return lats_; }

  bool is_lat_lon() const;  // In every tile.
  int most_corners() const;
  std::string size_text() const;  // Of the first tile, as in "192 x 96".
  LonLat centre(CellIndex cell) const;
  // As in "cell (3, 1) of tile2 of C12", counting from 1 as remap files do.
  std::string describe(CellIndex cell) const;
  // Throws assay::Error if some edge is too long to name one great circle.
  void require_short_edges() const;

  bool asks_for_great_circles = false;
  bool is_built_global = false;   // If so, its cells must add up to the sphere.
  bool is_rectilinear = false;    // Its cells are boxes, even if they do not form a lat-lon tile.
  bool is_unstructured = false;   // Its one row is only a list.
  std::vector<CellIndex> masked;  // Cells that its file rules out.

  // For a grid from a CF, SCRIP, UGRID or MPAS file.
  struct Origin {
    std::string kind;  // Such as "rotated-pole".
    bool has_bounds = false;
    std::size_t cells_without_area = 0;
    std::string lon;  // The variables that have its centres, or else its nodes.
    std::string lat;
    std::vector<std::string> dimensions;  // Of its rows and columns, or its cells.
    // Any longitudes and latitudes along those, even if they are rotated or only nominal.
    std::vector<double> column_lons;
    std::vector<double> row_lats;
    bool is_rotated = false;
    bool is_datas_own = false;
    std::set<std::string> fields;  // Those of the data that are on it by name, if any are.
  } origin;
  bool is_from_file() const { return !origin.kind.empty(); }

 private:
  void require_one_pole_per_cell(const Tile& tile) const;

  std::string name_;
  CellIndex cells_ = 0;
  std::vector<Tile> tiles_;
  std::vector<std::string> tile_names_;
  std::vector<double> lons_;
  std::vector<double> lats_;
  std::vector<std::vector<LonLat>> centres_;
};

// Equal steps across the region.
Grid lat_lon_grid(int nlon, int nlat, Bounds region = {0, 360, -90, 90});

}  // namespace xgrid

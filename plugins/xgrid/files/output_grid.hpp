// The target's coordinates in an output file.
#pragma once

#include "files/cell_points.hpp"
#include "files/field_reader.hpp"

#include <set>

namespace xgrid {

class OutputGrid {
 public:
  // `taken` are the names of the other variables and dimensions that the output may have.
  OutputGrid(NetcdfWriter& file, const FieldReader& reader, const Grid& grid, const Tile& tile,
             bool standard_dimension, std::set<std::string> taken);

  // Defines the horizontal dimensions of a field, and their coordinates.
  std::vector<Dimension> add_axes(const Field& field);
  // For the fields' attribute of that name. Empty for a lat-lon tile.
  std::vector<std::string> coordinates() const;
  void write() const;

 private:
  std::string free_name(std::string name) const;
  Dimension add_dimension(const std::string& name, std::size_t length);
  Dimension add_axis(const std::string& name, const std::string& input_name, bool is_x);
  Variable add_coordinate(const std::string& name, const std::vector<Dimension>& dimensions,
                          const std::string& input_name, bool is_x, bool is_bounds);
  void add_points(const std::vector<Dimension>& axes, const std::string& prefix);

  NetcdfWriter& file_;
  const NetcdfFile& input_;
  const Grid& source_;
  const Grid& grid_;
  const Tile& tile_;
  bool standard_dimension_;
  bool follows_fregrid_;  // In the names and attributes of the axes.
  std::set<std::string> taken_;
  std::vector<std::pair<Variable, std::vector<double>>> axes_;
  std::optional<CellPoints> centres_;
  std::optional<CellPoints> corners_;
};

}  // namespace xgrid

#include "files/output_layout.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace xgrid {
namespace {

class Layout {
 public:
  Layout(NetcdfWriter& file, const FieldReader& reader, const Grid& grid, const Tile& tile,
         const OutputRequest& request)
      : file_(file),
        input_(reader.file()),
        grid_(grid),
        tile_(tile),
        standard_dimension_(request.standard_dimension),
        target_grid_(request.target_grid),
        extents_(reader.extents()) {
    for (const Field& field : reader.fields()) {
      for (const Dimension& dimension : std::span(field.data.variable().dimensions).last(2))
        horizontal_.insert(dimension.name);
    }
    file_.copy_attributes(input_, {}, {},
                          {"filename", "grid_type", "grid_tile", "external_variables"});
    const std::string history = input_.text({}, "history");
    file_.set_text({}, "history",
                   "Remapped to " + grid.name() + " by Assay's xgrid" +
                       (history.empty() ? "" : "\n") + history);
    if (tile.is_lat_lon) pair_ = file_.add_dimension(free_pair_name(), 2);
  }

  // Defines the field's axes, and returns them.
  std::vector<Dimension> add_axes(const Field& field) {
    const Variable& theirs = field.data.variable();
    std::vector<Dimension> dimensions;
    for (const Extent& extent : field.extents) dimensions.push_back(carry(extent.dimension));
    dimensions.push_back(horizontal_axis(theirs.dimensions.rbegin()[1].name, false));
    dimensions.push_back(horizontal_axis(theirs.dimensions.back().name, true));
    carry_named(theirs, "time_avg_info");
    carry_named(theirs, "coordinates");
    if (is_mapped_as_lat_lon(theirs)) carry_named(theirs, "grid_mapping");
    return dimensions;
  }

  Variable add_field(const Field& field, const std::vector<Dimension>& axes) {
    const Variable& theirs = field.data.variable();
    const Variable ours = file_.add_variable(theirs.name, theirs.type, axes);
    file_.compress(ours, slice_shape(axes.size(), tile_));
    file_.copy_attributes(input_, theirs, ours, stale_attributes(field));
    const Packing& packing = field.data.packing();
    if (!packing.is_marked()) {
      // Unlike _FillValue, this one can be taken back if no cell needs it.
      file_.set_number(ours, packing.lacks_spare_number() ? "missing_value" : "_FillValue",
                       packing.marker());
    }
    std::string coordinates;
    for (const std::string& name : names_in(input_.text(theirs, "coordinates"))) {
      if (file_.find(name)) coordinates += (coordinates.empty() ? "" : " ") + name;
    }
    if (!coordinates.empty()) file_.set_text(ours, "coordinates", coordinates);
    file_.set_text(ours, "interp_method", method_name(field.recipe & second_order));
    return ours;
  }

  // With its axes. Nothing is done for a variable that lies on the source's cells.
  void carry(const Variable& theirs) {
    if (!file_.can_copy(theirs) || is_horizontal(theirs)) return;
    std::vector<Dimension> dimensions;
    for (const Dimension& dimension : theirs.dimensions) dimensions.push_back(carry(dimension));
    if (file_.find(theirs.name)) return;
    const Variable ours = file_.add_variable(theirs.name, theirs.type, dimensions);
    file_.copy_attributes(input_, theirs, ours);
    carried_.emplace_back(theirs, ours);
    carry_named(theirs, "formula_terms");
    carry_named(theirs, "time_avg_info");
  }

  void finish() {
    file_.end_definitions();
    for (const auto& [variable, values] : axes_) file_.write(variable, values);
    for (const auto& [theirs, ours] : carried_) {
      Indices start;
      Indices count;
      for (const Dimension& dimension : theirs.dimensions) {
        start.push_back(extent_of(dimension).first);
        count.push_back(extent_of(dimension).count);
      }
      file_.copy_values(input_, theirs, start, count, ours);
    }
  }

 private:
  // Such a mapping gives only the Earth's shape, which still holds.
  bool is_mapped_as_lat_lon(const Variable& field) const {
    const auto mapping = input_.find(input_.text(field, "grid_mapping"));
    return mapping && input_.text(*mapping, "grid_mapping_name") == "latitude_longitude";
  }

  std::vector<std::string_view> stale_attributes(const Field& field) const {
    std::vector<std::string_view> names{"coordinates", "actual_range"};
    if (!is_mapped_as_lat_lon(field.data.variable())) names.emplace_back("grid_mapping");
    if (field.lacks_measure) names.emplace_back("cell_measures");
    // Readers would mask the results that rightly leave the range.
    if (field.data.packing().has_range() &&
        (target_grid_ || (field.recipe & (sums | second_order)) != 0))
      names.insert(names.end(), {"valid_range", "valid_min", "valid_max"});
    return names;
  }

  std::string free_pair_name() const {
    const auto theirs = input_.find_dimension("bnds");
    return theirs && theirs->length != 2 ? "bnds2" : "bnds";
  }

  Extent extent_of(const Dimension& dimension) const {
    const auto found = extents_.find(dimension.name);
    return found != extents_.end() ? found->second : Extent{dimension, 'N', 0, dimension.length};
  }

  // A dimension that is not horizontal, with its coordinates and their bounds.
  Dimension carry(const Dimension& theirs) {
    if (auto ours = file_.find_dimension(theirs.name)) return *ours;
    const Extent extent = extent_of(theirs);
    Dimension ours = file_.add_dimension(theirs.name, theirs.is_unlimited ? 0 : extent.count);
    const auto coordinate = input_.find(theirs.name);
    if (!coordinate) return ours;
    const auto edges = input_.find(input_.text(*coordinate, "edges"));
    if (edges && edges->shape() == Indices{theirs.length + 1}) {
      const Dimension& fence = edges->dimensions[0];
      extents_.emplace(fence.name, Extent{fence, extent.axis, extent.first, extent.count + 1});
    }
    carry(*coordinate);
    for (const char* attribute : {"bounds", "climatology", "edges"})
      carry_named(*coordinate, attribute);
    return ours;
  }

  void carry_named(const Variable& owner, const char* attribute) {
    for (const std::string& name : names_in(input_.text(owner, attribute))) {
      if (const auto variable = input_.find(name)) carry(*variable);
    }
  }

  bool is_horizontal(const Variable& theirs) const {
    return std::any_of(theirs.dimensions.begin(), theirs.dimensions.end(),
                       [&](const Dimension& each) {
                         const char axis = axis_of(input_, each);
                         return axis == 'X' || axis == 'Y' || horizontal_.contains(each.name);
                       });
  }

  // On a tile that is not lat-lon, the values are nominal: as in fregrid, those of the first
  // row's centres and of the first column's east edges.
  Dimension horizontal_axis(const std::string& input_name, bool is_x) {
    const std::string name = standard_dimension_ ? (is_x ? "lon" : "lat") : input_name;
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
      centres.push_back(
          along(is_x || corners.is_box ? grid_.centre(cell) : to_lon_lat(east_middle)));
      bounds.insert(bounds.end(), {along(corners.at[0]), along(corners.at[2])});
    }
    const Variable axis = add_coordinate(name, {dimension}, input_name, is_x, "");
    axes_.emplace_back(axis, centres);
    if (!pair_) return dimension;
    file_.set_text(axis, "bounds", name + "_bnds");
    axes_.emplace_back(
        add_coordinate(name + "_bnds", {dimension, *pair_}, input_name, is_x, " bounds"), bounds);
    return dimension;
  }

  Variable add_coordinate(const std::string& name, const std::vector<Dimension>& dimensions,
                          const std::string& input_name, bool is_x, const char* suffix) {
    Variable ours = file_.add_variable(name, NC_DOUBLE, dimensions);
    const auto theirs = input_.find(input_name);
    const std::string units = theirs ? input_.text(*theirs, "units") : "";
    // Only an axis that was geographic already has words that still hold.
    if (theirs && !standard_dimension_ &&
        (units.starts_with("degree_") || units.starts_with("degrees_"))) {
      for (const char* attribute : {"long_name", "standard_name", "cartesian_axis", "units"}) {
        const std::string value = input_.text(*theirs, attribute);
        if (!value.empty()) file_.set_text(ours, attribute, value);
      }
    } else {
      file_.set_text(ours, "long_name", std::string(is_x ? "longitude" : "latitude") + suffix);
      file_.set_text(ours, "units", is_x ? "degrees_E" : "degrees_N");
    }
    if (file_.text(ours, "cartesian_axis").empty()) file_.set_text(ours, "axis", is_x ? "X" : "Y");
    return ours;
  }

  NetcdfWriter& file_;
  const NetcdfFile& input_;
  const Grid& grid_;
  const Tile& tile_;
  bool standard_dimension_;
  bool target_grid_;
  std::optional<Dimension> pair_;
  std::map<std::string, Extent> extents_;
  std::set<std::string> horizontal_;
  std::vector<std::pair<Variable, std::vector<double>>> axes_;
  std::vector<std::pair<Variable, Variable>> carried_;
};

}  // namespace

std::vector<Variable> lay_out(NetcdfWriter& file, const OutputRequest& request,
                              const FieldReader& reader, const Grid& target, const Tile& tile) {
  Layout layout(file, reader, target, tile, request);
  std::vector<std::vector<Dimension>> axes;
  for (const Field& field : reader.fields()) axes.push_back(layout.add_axes(field));
  for (const Variable& copy : reader.copies()) layout.carry(copy);
  std::vector<Variable> variables;
  for (const Field& field : reader.fields())
    variables.push_back(layout.add_field(field, axes[variables.size()]));
  layout.finish();
  return variables;
}

}  // namespace xgrid

#include "files/output_layout.hpp"

#include "files/output_grid.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace xgrid {
namespace {

std::set<std::string> horizontal_names(const FieldReader& reader) {
  std::set<std::string> names;
  for (const Field& field : reader.fields()) {
    for (const Dimension& dimension : field.data.horizontal()) names.insert(dimension.name);
  }
  return names;
}

class Layout {
 public:
  Layout(NetcdfWriter& file, const FieldReader& reader, const Grid& grid, const Tile& tile,
         const OutputRequest& request)
      : file_(file),
        input_(reader.file()),
        target_grid_(request.target_grid),
        extents_(reader.extents()),
        horizontal_(horizontal_names(reader)),
        grid_(file, reader, grid, tile, request.standard_dimension, names_in_use(reader)) {
    file_.copy_attributes(
        input_, {}, {},
        {"filename", "grid_type", "grid_tile", "external_variables", "uuidOfHGrid",
         "number_of_grid_used", "grid_file_uri", "ICON_grid_file_uri"});
    const std::string history = input_.text({}, "history");
    file_.set_text({}, "history", request.history + (history.empty() ? "" : "\n") + history);
  }

  // Defines the field's axes, and returns them.
  std::vector<Dimension> add_axes(const Field& field) {
    const Variable& theirs = field.data.variable();
    std::vector<Dimension> dimensions;
    for (const Extent& extent : field.extents) dimensions.push_back(carry(extent.dimension));
    for (const Dimension& axis : grid_.add_axes(field)) dimensions.push_back(axis);
    carry_named(theirs, "time_avg_info");
    carry_named(theirs, "coordinates");
    if (is_mapped_as_lat_lon(theirs)) carry_named(theirs, "grid_mapping");
    return dimensions;
  }

  Variable add_field(const Field& field, const std::vector<Dimension>& axes) {
    const Variable& theirs = field.data.variable();
    const Variable ours = file_.add_variable(theirs.name, theirs.type, axes);
    file_.compress(ours, slice_shape(ours, field));
    file_.copy_attributes(input_, theirs, ours, stale_attributes(field));
    const Packing& packing = field.data.packing();
    if (!packing.is_marked()) {
      // Unlike _FillValue, this one can be taken back if no cell needs it.
      file_.set_number(ours, packing.lacks_spare_number() ? "missing_value" : "_FillValue",
                       packing.marker());
    }
    std::vector<std::string> names = names_in(input_.text(theirs, "coordinates"));
    std::erase_if(names, [&](const std::string& name) {
      return std::ranges::none_of(carried_,
                                  [&](const Carried& one) { return one.ours.name == name; });
    });
    for (const std::string& name : grid_.coordinates()) names.push_back(name);
    std::string coordinates;
    for (const std::string& name : names) coordinates += (coordinates.empty() ? "" : " ") + name;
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
    carried_.push_back({theirs, {}, {}, ours});
    carry_named(theirs, "formula_terms");
    carry_named(theirs, "time_avg_info");
  }

  std::vector<Carried> finish() {
    file_.end_definitions();
    grid_.write();
    for (auto& [theirs, start, count, ours] : carried_) {
      for (const Dimension& dimension : theirs.dimensions) {
        start.push_back(extent_of(dimension).first);
        count.push_back(extent_of(dimension).count);
      }
    }
    return carried_;
  }

 private:
  // Such a mapping gives only the Earth's shape, which still holds.
  bool is_mapped_as_lat_lon(const Variable& field) const {
    const auto mapping = input_.find(input_.text(field, "grid_mapping"));
    return mapping && input_.text(*mapping, "grid_mapping_name") == "latitude_longitude";
  }

  std::vector<std::string_view> stale_attributes(const Field& field) const {
    std::vector<std::string_view> names{"coordinates",
                                        "actual_range",
                                        "mesh",
                                        "location",
                                        "grid_type",
                                        "CDI_grid_type",
                                        "CDI_grid_num_LPE",
                                        "number_of_grid_in_reference"};
    if (!is_mapped_as_lat_lon(field.data.variable())) names.emplace_back("grid_mapping");
    if (field.lacks_measure) names.emplace_back("cell_measures");
    // Readers would mask the results that rightly leave the range.
    if (field.data.packing().has_range() &&
        (target_grid_ || (field.recipe & (sums | second_order)) != 0))
      names.insert(names.end(), {"valid_range", "valid_min", "valid_max"});
    return names;
  }

  // Of the fields, and of all that may be carried.
  std::set<std::string> names_in_use(const FieldReader& reader) const {
    std::set<std::string> names;
    for (const Variable& variable : input_.variables()) {
      if (is_horizontal(variable)) continue;
      names.insert(variable.name);
      for (const Dimension& dimension : variable.dimensions) names.insert(dimension.name);
    }
    for (const Field& field : reader.fields()) names.insert(field.data.variable().name);
    for (const auto& [name, extent] : extents_) names.insert(name);
    return names;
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
    return std::ranges::any_of(theirs.dimensions, [&](const Dimension& each) {
      return is_horizontal_axis(input_, each) || horizontal_.contains(each.name);
    });
  }

  NetcdfWriter& file_;
  const NetcdfFile& input_;
  bool target_grid_;
  std::map<std::string, Extent> extents_;
  std::set<std::string> horizontal_;
  OutputGrid grid_;
  std::vector<Carried> carried_;
};

}  // namespace

Indices slice_shape(const Variable& ours, const Field& field) {
  Indices shape = ours.shape();
  std::fill_n(shape.begin(), field.extents.size(), 1);
  return shape;
}

OutputVariables lay_out(NetcdfWriter& file, const OutputRequest& request, const FieldReader& reader,
                        const Grid& target, const Tile& tile) {
  Layout layout(file, reader, target, tile, request);
  std::vector<std::vector<Dimension>> axes;
  for (const Field& field : reader.fields()) axes.push_back(layout.add_axes(field));
  for (const Variable& copy : reader.copies()) layout.carry(copy);
  std::vector<Variable> variables;
  for (const Field& field : reader.fields())
    variables.push_back(layout.add_field(field, axes[variables.size()]));
  return {variables, layout.finish()};
}

}  // namespace xgrid

#include "files/esmf_file.hpp"

#include "files/cell_points.hpp"

#include <algorithm>

namespace xgrid {
namespace {

// The variables that describe one grid. Its suffix is "_a" for the source and "_b" for the target.
class Side {
 public:
  Side(NetcdfWriter& file, const Grid& grid, const std::string& suffix) : file_(file), grid_(grid) {
    const bool is_flat = grid.tiles().size() > 1 || grid.is_unstructured;
    const Tile& tile = grid.tiles()[0];
    shape_ = is_flat ? std::vector{1.0 * grid.cells()} : std::vector{1.0 * tile.nx, 1.0 * tile.ny};
    const std::string prefix = suffix == "_a" ? "src" : "dst";
    const Dimension cells = file.add_dimension("n" + suffix, grid.cells());
    const Dimension corners = file.add_dimension("nv" + suffix, grid.most_corners());
    const Dimension rank = file.add_dimension(prefix + "_grid_rank", shape_.size());
    const auto add = [&](const char* name, std::vector<Dimension> dimensions, const char* units) {
      return file.add_variable(name + suffix, name == std::string("mask") ? NC_INT : NC_DOUBLE,
                               std::move(dimensions), {{"units", units}});
    };
    dimensions_ = file.add_variable(prefix + "_grid_dims", NC_INT, {rank});
    centres_ = {add("xc", {cells}, "degrees"), add("yc", {cells}, "degrees")};
    corners_ = {add("xv", {cells, corners}, "degrees"), add("yv", {cells, corners}, "degrees")};
    mask_ = add("mask", {cells}, "unitless");
    area_ = add("area", {cells}, "square radians");
    fraction_ = add("frac", {cells}, "unitless");
  }

  void write(const CellAreas& areas, std::span<const double> shares,
             std::span<const double> covered) const {
    file_.write(dimensions_, shape_);
    centres_.write_centres(file_, grid_, 0);
    corners_.write_corners(file_, grid_, 0);
    std::vector<double> values(grid_.cells());
    std::ranges::transform(shares, values.begin(), [](double share) { return share > 0 ? 1 : 0; });
    file_.write(mask_, values);
    std::ranges::transform(areas.of_cell, values.begin(),
                           [](double area) { return area / m2_per_steradian; });
    file_.write(area_, values);
    std::ranges::transform(covered, areas.of_cell, values.begin(),
                           [](double part, double whole) { return part > 0 ? part / whole : 0; });
    file_.write(fraction_, values);
  }

 private:
  NetcdfWriter& file_;
  const Grid& grid_;
  std::vector<double> shape_;
  Variable dimensions_;
  CellPoints centres_;
  CellPoints corners_;
  Variable mask_;
  Variable area_;
  Variable fraction_;
};

}  // namespace

void write_esmf_file(NetcdfWriter file, const Scene& scene, const Overlaps& overlaps,
                     const std::string& history) {
  std::vector<double> source_shares(scene.source.cells(), 1);
  for (const auto& [cell, share] : scene.odd_sources.shares) source_shares[cell] = share;
  for (const CellIndex cell : scene.odd_sources.twisted) source_shares[cell] = 0;
  std::vector<double> target_shares(scene.target.cells(), 1);
  for (const CellIndex cell : scene.unusable_targets()) target_shares[cell] = 0;
  const auto area_of = [&](std::size_t index) {
    return overlaps.area[index] * source_shares[overlaps.source[index]] *
           target_shares[overlaps.target[index]];
  };

  std::vector<double> of_source(scene.source.cells());
  std::vector<double> of_target(scene.target.cells());
  std::vector<std::size_t> starts(scene.target.cells() + std::size_t{1});
  for (std::size_t index = 0; index < overlaps.size; ++index) {
    if (!(area_of(index) > 0)) continue;
    const CellIndex target = overlaps.target[index];
    of_source[overlaps.source[index]] += area_of(index) * scene.odd_targets.share_of(target);
    of_target[target] += area_of(index);
    ++starts[target];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const std::size_t size = starts.back();
  if (size == 0) file.fail("the grids overlap only in masked cells");
  std::vector<int> columns(size);
  std::vector<int> rows(size);
  std::vector<double> weights(size);
  for (std::size_t index = overlaps.size; index-- > 0;) {
    if (!(area_of(index) > 0)) continue;
    const CellIndex target = overlaps.target[index];
    const std::size_t at = --starts[target];
    columns[at] = static_cast<int>(overlaps.source[index] + 1);
    rows[at] = static_cast<int>(target + 1);
    weights[at] = area_of(index) / scene.target_areas.of_cell[target];
  }

  const Side source(file, scene.source, "_a");
  const Side target(file, scene.target, "_b");
  const Dimension links = file.add_dimension("n_s", size);
  file.add_dimension("num_wgts", 1);
  const Variable column = file.add_variable("col", NC_INT, {links});
  const Variable row = file.add_variable("row", NC_INT, {links});
  const Variable weight = file.add_variable("S", NC_DOUBLE, {links});
  for (const Variable& variable : {column, row, weight})
    file.compress(variable, {std::min<std::size_t>(size, 1 << 17)});
  // NCO tells the layout from the start of the title.
  const NetcdfWriter::Attributes attributes{
      {"title", "ESMF Offline Regridding Weight Generator layout, by Assay's xgrid"},
      {"normalization", "destarea"},
      {"map_method", "Conservative remapping"},
      {"ESMF_regrid_method", "First-order Conservative"},
      {"conventions", "NCAR-CSM"},
      {"domain_a", scene.source.name()},
      {"domain_b", scene.target.name()},
      {"history", history}};
  for (const auto& [name, text] : attributes) file.set_text({}, name, text);
  file.end_definitions();

  source.write(scene.source_areas, source_shares, of_source);
  target.write(scene.target_areas, target_shares, of_target);
  file.write(column, {0}, {size}, columns.data());
  file.write(row, {0}, {size}, rows.data());
  file.write(weight, weights);
  file.close();
}

}  // namespace xgrid

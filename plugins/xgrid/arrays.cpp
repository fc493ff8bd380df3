#include "arrays.hpp"

#include <algorithm>
#include <array>

namespace xgrid {
namespace {

using assay::Case;

constexpr std::uint32_t of_the_grids = ASSAY_ALL_CHUNKS | ASSAY_DERIVED;

template <class T>
void make_copy(Case& c, const std::string& name, std::span<const T> values) {
  std::copy(values.begin(), values.end(),
            c.make_input<T>(name.c_str(), {values.size()}, of_the_grids).begin());
}

GridView grid_of(const Case& c, const std::string& side, CellIndex cells) {
  const auto tiles = c.input<std::uint8_t>((side + "_tiles").c_str());
  return {reinterpret_cast<const Tile*>(tiles.data()),
          c.input<double>((side + "_lons").c_str()).data(),
          c.input<double>((side + "_lats").c_str()).data(),
          static_cast<int>(tiles.size() / sizeof(Tile)), cells};
}

template <class T>
T* make_overlap_array(Case& c, const char* name, const assay::Shape& shape) {
  return job_of(c).generates
             ? c.make_output<T>(name, shape, ASSAY_ALL_CHUNKS | ASSAY_MAY_GROW).data()
             : c.make_input<T>(name, shape, of_the_grids).data();
}

std::span<const char* const> overlap_arrays(const Case& c) {
  static constexpr std::array names{"source_cell", "target_cell", "area", "distance"};
  return std::span(names).first(job_of(c).order_2 ? 4 : 3);
}

bool needs_target_areas(const Case& c) {
  return c.boolean("target_grid") || c.real("min_coverage") > 0;
}

Overlaps overlaps_of(const Case& c) {
  const Job& job = job_of(c);
  if (job.generates) return as_filled(overlap_room_of(c));
  const auto area = c.input<double>("area");
  return {area.size(), c.input<CellIndex>("source_cell").data(),
          c.input<CellIndex>("target_cell").data(), area.data(),
          job.order_2 ? c.input<double>("distance").data() : nullptr};
}

}  // namespace

Job& make_job(Case& c) {
  return *new (
      c.make_input<std::uint8_t>("job", {sizeof(Job)}, ASSAY_ON_HOST | ASSAY_DERIVED).data()) Job{};
}

const Job& job_of(const Case& c) {
  return *reinterpret_cast<const Job*>(c.input<std::uint8_t>("job").data());
}

void make_grid_arrays(Case& c, const std::string& side, const Grid& grid) {
  const auto* tiles = reinterpret_cast<const std::uint8_t*>(grid.tiles().data());
  make_copy(c, side + "_tiles", std::span(tiles, grid.tiles().size_bytes()));
  make_copy(c, side + "_lons", grid.lons());
  make_copy(c, side + "_lats", grid.lats());
}

GridPair grids_of(const Case& c) {
  const Job& job = job_of(c);
  return {grid_of(c, "source", job.source_cells), grid_of(c, "target", job.target_cells), job.edges,
          c.real("sliver_threshold")};
}

OverlapRoom make_overlap_arrays(Case& c, std::size_t size) {
  return {size, make_overlap_array<CellIndex>(c, "source_cell", {size}),
          make_overlap_array<CellIndex>(c, "target_cell", {size}),
          make_overlap_array<double>(c, "area", {size}),
          job_of(c).order_2 ? make_overlap_array<double>(c, "distance", {size, 2}) : nullptr};
}

OverlapRoom overlap_room_of(const Case& c) {
  const auto area = c.output<double>("area");
  return {area.size(), c.output<CellIndex>("source_cell").data(),
          c.output<CellIndex>("target_cell").data(), area.data(),
          job_of(c).order_2 ? c.output<double>("distance").data() : nullptr};
}

void set_overlap_count(Case& c, std::size_t count) {
  for (const char* name : overlap_arrays(c)) c.set_length(name, count);
}

void require_one_overlap_count(const Case& c) {
  for (const char* name : overlap_arrays(c)) {
    if (c.shape(name)[0] != c.shape("area")[0]) throw assay::Wrong(name, " is not as long as area");
  }
}

StencilRoom make_stencil_arrays(Case& c) {
  const StencilSizes sizes(job_of(c).cube_side);
  return {c.make_input<CellIndex>("halo", {sizes.halo}, of_the_grids),
          c.make_input<double>("seam_weights", {sizes.seam_weights}, of_the_grids),
          c.make_input<double>("corner_weights", {sizes.corner_weights}, of_the_grids)};
}

Weights weights_of(const Case& c) {
  const Job& job = job_of(c);
  Weights weights{job.source_cells, job.target_cells, overlaps_of(c), {}};
  if (job.order_2 && job.remaps) {
    weights.stencil = {job.cube_side, c.input<CellIndex>("halo").data(),
                       c.input<double>("seam_weights").data(),
                       c.input<double>("corner_weights").data()};
  }
  return weights;
}

SliceRoom make_slice_arrays(Case& c, std::span<const double> target_areas) {
  const Job& job = job_of(c);
  if (needs_target_areas(c)) make_copy(c, "target_areas", target_areas);
  c.make_output<double>("remapped", {job.slices, job.target_cells},
                        ASSAY_MAY_HOLD_NAN | ASSAY_RUN_ONLY);
  return {c.make_input<Recipe>("recipes", {job.slices}, ASSAY_DERIVED),
          c.make_input<double>("fields", {job.slices, job.source_cells}),
          job.has_scales
              ? c.make_input<double>("scales", {job.slices, job.source_cells}, ASSAY_DERIVED)
              : std::span<double>()};
}

Slices slices_of(const Case& c) {
  const Job& job = job_of(c);
  return {job.slices,
          c.input<Recipe>("recipes").data(),
          c.input<double>("fields").data(),
          job.has_scales ? c.input<double>("scales").data() : nullptr,
          needs_target_areas(c) ? c.input<double>("target_areas").data() : nullptr,
          c.output<double>("remapped").data(),
          job.has_extremes,
          c.boolean("target_grid"),
          c.real("min_coverage")};
}

}  // namespace xgrid

// The case's named arrays as the views that algorithms take. They are on the device in a CUDA
// variant's steps, and on the host elsewhere.
#pragma once

#include "remap/gather.hpp"
#include "remap/stencil.hpp"

#include <assay/case.hpp>

namespace xgrid {

// What the workload tells the variants, in an array that stays on the host.
struct Job {
  CellIndex source_cells;
  CellIndex target_cells;
  int cube_side;
  bool order_2;
  Edges edges;
  bool generates;
  bool remaps;
  bool has_scales;
  bool has_extremes;
  bool is_first_chunk;
  std::size_t slices;  // In this chunk.
};

Job& make_job(assay::Case& c);
const Job& job_of(const assay::Case& c);

// `side` is "source" or "target".
void make_grid_arrays(assay::Case& c, const std::string& side, const Grid& grid);
GridPair grids_of(const assay::Case& c);

// Inputs, unless the job generates them. Then `size` is a guess, and a variant sees that much room.
// If it gives a count beyond that, it is run again with more.
OverlapRoom make_overlap_arrays(assay::Case& c, std::size_t size);
OverlapRoom overlap_room_of(const assay::Case& c);
void set_overlap_count(assay::Case& c, std::size_t count);
void require_one_overlap_count(const assay::Case& c);  // Throws Wrong.
StencilRoom make_stencil_arrays(assay::Case& c);
Weights weights_of(const assay::Case& c);

struct SliceRoom {
  std::span<Recipe> recipes;
  std::span<double> values;
  std::span<double> scales;
};
SliceRoom make_slice_arrays(assay::Case& c, std::span<const double> target_areas);
Slices slices_of(const assay::Case& c);

}  // namespace xgrid

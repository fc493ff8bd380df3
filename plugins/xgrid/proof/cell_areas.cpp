#include "proof/cell_areas.hpp"

#include "geometry/edge_models.hpp"

#include <assay/failure.hpp>

namespace xgrid {

CellAreas::CellAreas(const Grid& grid, Edges edges, int threads) : of_cell(grid.cells()) {
  const GridView view = grid.view();
  with_edge_model(edges, [&](auto model) {
#pragma omp parallel for num_threads(threads)
    for (CellIndex cell = 0; cell < view.cells; ++cell) {
      of_cell[cell] = m2_per_steradian * model.area(view.cell(cell));
    }
  });
  KahanSum sum;
  for (const double area : of_cell) sum.add(area);
  total = sum.value();
  if (grid.is_built_global && !tiles_sphere()) {
    throw assay::Error("the cells of ", grid.name(), " miss the sphere's area by ",
                       total / earth_area_m2 - 1, " of it, so some are folded or overlap");
  }
}

}  // namespace xgrid

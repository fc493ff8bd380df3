#include "proof/conservation.hpp"

#include <assay/failure.hpp>

namespace xgrid {
namespace {

constexpr double closed_within = 1e-4;  // fregrid's limit.

struct Gaps {
  CellIndex worst_cell = 0;
  double worst = 0;
  std::size_t open_cells = 0;
};

Gaps find_gaps(const CellAreas& areas, const OddCells& odd, const std::vector<double>& covered,
               CellIndex first, CellIndex count) {
  Gaps gaps{first};
  for (CellIndex cell = first; cell < first + count; ++cell) {
    if (areas.of_cell[cell] < 1e-14 * m2_per_steradian) continue;  // Flat, as at a grid's own pole.
    if (odd.twisted.contains(cell)) continue;
    const double gap = std::fabs(covered[cell] / areas.of_cell[cell] - 1);
    if (gap > closed_within) ++gaps.open_cells;
    if (gap > gaps.worst) gaps = {cell, gap, gaps.open_cells};
  }
  return gaps;
}

void require_closed(const Grid& grid, const CellAreas& areas, const OddCells& odd,
                    const std::vector<double>& covered) {
  const Gaps gaps = find_gaps(areas, odd, covered, 0, grid.cells());
  if (gaps.open_cells == 0) return;
  throw assay::Wrong("check_conserve: both grids cover the sphere, yet the overlaps of ",
                     gaps.open_cells, " cells miss their area by over ", closed_within,
                     ", those of ", grid.describe(gaps.worst_cell), " by ", gaps.worst);
}

}  // namespace

double worst_closure(const Scene& scene, const Cover& cover) {
  return find_gaps(scene.target_areas, scene.odd_targets, cover.of_target, 0, scene.target.cells())
      .worst;
}

void report_closure(const Scene& scene, const Cover& cover, std::ostream& out) {
  for (const Tile& tile : scene.target.tiles()) {
    const Gaps gaps = find_gaps(scene.target_areas, scene.odd_targets, cover.of_target,
                                tile.first_cell, tile.cells());
    out << "closure: the worst is " << gaps.worst << " at "
        << scene.target.describe(gaps.worst_cell) << "; " << gaps.open_cells << " cells are over "
        << closed_within << '\n'
        << std::flush;
  }
  if (scene.is_global()) return;
  out << "cover: the overlaps take up " << 100 * cover.total / scene.source_areas.total
      << "% of the source and " << 100 * cover.total / scene.target_areas.total
      << "% of the target, which do not both cover the sphere once\n"
      << std::flush;
}

void report_integrals(const std::string& slice, const Integrals& integrals, std::ostream& out) {
  if (std::isnan(integrals.source)) return;
  out << "integral of " << slice << ": " << integrals.source << " before, " << integrals.target
      << " after, a change of " << integrals.target - integrals.source << '\n'
      << std::flush;
}

void require_closure(const Scene& scene, const Cover& cover) {
  if (!scene.is_global()) return;
  require_closed(scene.target, scene.target_areas, scene.odd_targets, cover.of_target);
  require_closed(scene.source, scene.source_areas, scene.odd_sources, cover.of_source);
}

}  // namespace xgrid

#include "proof/polar_repair.hpp"

#include "search/all_pairs.hpp"
#include "search/distances.hpp"

#include <algorithm>

namespace xgrid {
namespace {

std::vector<CellIndex> cells_round_poles(const Grid& grid) {
  std::vector<CellIndex> cells;
  for (CellIndex cell = 0; cell < grid.cells(); ++cell) {
    const Corners corners = grid.view().corners(cell);
    if (corners.is_box) continue;
    const auto& [a, b, c, d] = corners.at;
    const double size =
        std::max(arc_length(to_vector(a), to_vector(c)), arc_length(to_vector(b), to_vector(d)));
    const double from_pole = (90 - std::fabs(grid.centre(cell).lat)) * radians_per_degree;
    if (from_pole < 1.25 * size) cells.push_back(cell);
  }
  return cells;
}

}  // namespace

std::size_t repair_poles(const Scene& scene, OverlapList& list) {
  const std::vector<CellIndex> polar = cells_round_poles(scene.source);
  if (polar.empty() || polar.size() > std::min<std::size_t>(scene.source.cells() / 4, 256))
    return 0;
  OverlapList fresh = AllPairsSearch(scene.grids).overlaps_of(polar, scene.threads);
  fresh.resize(fresh.area.size(), !list.distance.empty());
  if (!fresh.distance.empty()) find_distances(scene.grids, fresh.room(), scene.threads);

  OverlapList repaired;
  std::size_t next = 0;
  for (std::size_t index = 0; index < list.area.size(); ++index) {
    for (; next < fresh.area.size() && fresh.source[next] <= list.source[index]; ++next)
      repaired.add(fresh, next);
    if (!std::ranges::binary_search(polar, list.source[index])) repaired.add(list, index);
  }
  for (; next < fresh.area.size(); ++next) repaired.add(fresh, next);
  list = std::move(repaired);
  return polar.size();
}

}  // namespace xgrid

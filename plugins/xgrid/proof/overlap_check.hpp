// Whether a list of overlaps is the exchange grid of two grids.
#pragma once

#include "proof/cell_areas.hpp"
#include "proof/odd_cells.hpp"
#include "search/overlaps.hpp"

namespace xgrid {

// Two grids and what is known of them without any clipping.
struct Scene {
  const Grid& source;
  const Grid& target;
  GridPair grids;
  CellAreas source_areas;
  CellAreas target_areas;
  OddCells odd_sources;
  OddCells odd_targets;
  int threads;

  Scene(const Grid& source, const Grid& target, Edges edges, double threshold, int threads)
      : source(source),
        target(target),
        grids{source.view(), target.view(), edges, threshold},
        source_areas(source, edges, threads),
        target_areas(target, edges, threads),
        odd_sources(source, source_areas, edges, threads),
        odd_targets(target, target_areas, edges, threads),
        threads(threads) {}

  std::vector<CellIndex> unusable_targets() const {
    std::vector<CellIndex> cells = target.masked;
    cells.insert(cells.end(), odd_targets.twisted.begin(), odd_targets.twisted.end());
    return cells;
  }
  bool is_global() const {
    return source_areas.covers_sphere() && target_areas.covers_sphere() &&
           odd_sources.twisted.empty() && odd_targets.twisted.empty();
  }
  bool source_tiles_sphere() const {
    return source_areas.tiles_sphere() && odd_sources.twisted.empty();
  }
  bool target_tiles_sphere() const {
    return target_areas.tiles_sphere() && odd_targets.twisted.empty();
  }
};

// Files may come from programs that round more and drop other slivers.
enum class Origin : std::uint8_t { computed, file };

struct Cover {
  std::vector<double> of_source;  // The area of each cell's overlaps.
  std::vector<double> of_target;  // With each place of the source once.
  double total = 0;
  double covered_twice = 0;  // The share of that, where it is more than rounding.
  // The share of its area that a cell may lack, if the other grid tiles the sphere.
  double allowance = 0;
};

// Throws assay::Wrong with the first fault.
Cover check_overlaps(const Scene& scene, const Overlaps& overlaps, Origin origin,
                     std::uint64_t seed);

}  // namespace xgrid

// Whether slices were remapped as their weights and recipes say.
#pragma once

#include "proof/overlap_check.hpp"
#include "remap/gather.hpp"

namespace xgrid {

// The weighted sum of one slice over the cells of each grid.
struct Integrals {
  double source;
  double target;
};

// What becomes of a result of this slice in the output file.
using AsWritten = std::function<double(std::size_t slice, double result)>;

// The check's own copy, in order of target cell. It shares nothing with a variant's.
struct OverlapsByTarget {
  std::vector<std::size_t> starts;
  std::vector<CellIndex> sources;
  std::vector<double> areas;
  std::vector<Slope> distances;

  explicit OverlapsByTarget(const Weights& weights);
};

// Works out every result again, and requires the integrals to agree where the target
// tiles the sphere. The overlaps must have passed their own check. A slice of extremes has no
// integrals. With `as_written`, the target's is that of the output file. Throws assay::Wrong.
std::vector<Integrals> check_slices(const Scene& scene, const Cover& cover, const Weights& weights,
                                    const OverlapsByTarget& rows, const Slices& slices,
                                    const AsWritten& as_written = {});

}  // namespace xgrid

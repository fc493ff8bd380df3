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

// Works out every result again, as a scatter, and requires the integrals to agree where the target
// tiles the sphere. The overlaps must have passed their own check. The target's is of the results
// as they are written, and a slice of extremes has none. Throws assay::Wrong.
std::vector<Integrals> check_slices(const Scene& scene, const Cover& cover, const Weights& weights,
                                    const Slices& slices, const AsWritten& as_written = {});

}  // namespace xgrid

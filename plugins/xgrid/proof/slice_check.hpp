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

// The overlaps in blocks of target cells, whose sums fit in the fastest cache. Within a block they
// keep their order.
struct OverlapBlocks {
  static constexpr CellIndex length = 256;
  struct Record {
    CellIndex source;
    CellIndex target;  // Within the block.
    double area;
  };

  std::vector<std::size_t> starts;
  std::vector<Record> records;
  std::vector<Slope> distances;

  explicit OverlapBlocks(const Weights& weights);
};

// Works out every result again, as a scatter, and requires the integrals to agree where the target
// tiles the sphere. The overlaps must have passed their own check. A slice of extremes has no
// integrals. With `as_written`, the target's is that of the output file. Throws assay::Wrong.
std::vector<Integrals> check_slices(const Scene& scene, const Cover& cover, const Weights& weights,
                                    const OverlapBlocks& blocks, const Slices& slices,
                                    const AsWritten& as_written = {});

}  // namespace xgrid

#pragma once

#include "search/overlaps.hpp"

#include <span>

namespace xgrid {

// The classic search: each source cell tries the bounding box of every target cell.
class AllPairsSearch {
 public:
  explicit AllPairsSearch(const GridPair& grids) : grids_(grids) {}

  // Returns how many overlaps there are, and stores as many as there is room for.
  std::size_t run(const OverlapRoom& room, const Phases& phase = no_phases) const;

  // Those of some source cells only, which must be in order. Needs no memory for the grids.
  OverlapList overlaps_of(std::span<const CellIndex> sources, int threads) const;

 private:
  GridPair grids_;
};

}  // namespace xgrid

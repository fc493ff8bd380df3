#pragma once

#include "search/index.hpp"

namespace xgrid {

// Each source cell is clipped against its windows only. Threads take blocks of source cells.
class CpuIndexedSearch {
 public:
  CpuIndexedSearch(const GridPair& grids, int threads);

  // Returns how many overlaps there are, and stores as many as there is room for.
  std::size_t run(const OverlapRoom& room, const Phases& phase = no_phases);

 private:
  template <class Model>
  Forest grow_forest();
  template <class Model>
  std::size_t clip(const Forest& forest, const OverlapRoom& room) const;

  GridPair grids_;
  int threads_;
  ForestPlan plan_;
  std::vector<Bounds> leaves_;
  std::vector<SpaceBox> nodes_;
};

}  // namespace xgrid

#pragma once

#include "search/box_tree.hpp"
#include "search/overlaps.hpp"

namespace xgrid {

// Each source cell is clipped only against its window, or what it finds in a tree. Threads take
// blocks of source cells.
class CpuIndexedSearch {
 public:
  CpuIndexedSearch(const GridPair& grids, int threads);

  // Returns how many overlaps there are, and stores as many as there is room for.
  std::size_t run(const OverlapRoom& room, const Phases& phase = no_phases);

 private:
  template <class Model>
  void build_tree(Model model);
  template <class Model>
  void add_cells(Model model, CellIndex source, const CellView& cell,
                 std::vector<CellIndex>& candidates, OverlapList& found) const;
  template <class Model>
  std::size_t clip(Model model, const OverlapRoom& room) const;

  GridPair grids_;
  int threads_;
  // Of the target. The arrays are empty if it has windows.
  BoxTree tree_;
  std::vector<Bounds> bounds_;
  std::vector<std::uint64_t> keys_;
  std::vector<RoughBox> boxes_;
  std::vector<CellIndex> leaf_cells_;
};

}  // namespace xgrid

#pragma once

#include "proof/cell_areas.hpp"

#include <map>
#include <set>

namespace xgrid {

// The cells by which a real grid fails to cover each place just once.
struct OddCells {
  // Each halo cell or other copy, with the cell that it repeats.
  std::vector<std::pair<CellIndex, CellIndex>> repeats;
  // The share of a cell that counts, where it is not all: 0 if it is a copy, masked or under a
  // nest.
  std::map<CellIndex, double> shares;
  std::set<CellIndex> twisted;  // They cross themselves, or are folded over.
  std::set<CellIndex>
      beside_twisted;  // These too, and their neighbours, which may lie on each other.

  OddCells(const Grid& grid, const CellAreas& areas, Edges edges, int threads);

  double share_of(CellIndex cell) const {
    const auto found = shares.find(cell);
    return found != shares.end() ? found->second : 1;
  }

 private:
  void find_repeats(const Grid& grid, const Tile& tile, std::span<const double> areas);
  void find_twisted(const Grid& grid, const Tile& tile, int threads);
  void find_nests(const Grid& grid, std::span<const double> areas, Edges edges, int threads);
};

}  // namespace xgrid

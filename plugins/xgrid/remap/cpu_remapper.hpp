#pragma once

#include "remap/gather.hpp"

#include <vector>

namespace xgrid {

class CpuRemapper {
 public:
  CpuRemapper(const Weights& weights, int threads);

  // Orders the overlaps by target cell. They must be finished.
  void prepare();
  void apply(const Slices& slices);

 private:
  Rows rows();

  Weights weights_;
  int threads_;
  std::vector<std::size_t> starts_;
  std::vector<CellIndex> source_;
  std::vector<double> area_;
  std::vector<Slope> distance_;
  std::vector<std::size_t> source_starts_;
  std::vector<Slope> slopes_;
};

}  // namespace xgrid

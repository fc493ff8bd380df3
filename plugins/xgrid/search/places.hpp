#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace xgrid {

// Where each block's overlaps start in the list, as their numbers come in.
class Places {
 public:
  explicit Places(std::size_t blocks) : counts_(blocks), starts_(blocks + 1) {}

  // Returns how many blocks now have their places.
  std::size_t add(std::size_t block, std::size_t count) {
    std::size_t placed = 0;
#pragma omp critical(xgrid_places)
    {
      counts_[block] = count;
      for (; placed_ < blocks() && counts_[placed_]; ++placed_)
        starts_[placed_ + 1] = starts_[placed_] + counts_[placed_].value_or(0);
      placed = placed_;
    }
    return placed;
  }
  std::size_t blocks() const {
    return counts_.size();
  }
  std::size_t start(std::size_t block) const {
    return starts_[block];
  }

 private:
  std::vector<std::optional<std::size_t>> counts_;
  std::vector<std::size_t> starts_;
  std::size_t placed_ = 0;
};

}  // namespace xgrid

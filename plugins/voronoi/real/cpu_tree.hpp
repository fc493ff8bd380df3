#pragma once

#include "real/tree.hpp"

#include <span>
#include <vector>

namespace voronoi {

class CpuTree {
 public:
  void build(std::span<const Vector> sites);
  const Tree& view() const { return tree_; }

 private:
  Tree tree_;
  std::vector<std::pair<std::uint64_t, Label>> order_;
  std::vector<Leaf> leaves_;
  std::vector<Branch> branches_;
};

}  // namespace voronoi

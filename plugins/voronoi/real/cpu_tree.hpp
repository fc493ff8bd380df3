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
  std::vector<Keyed> order_;
  std::vector<Leaf> leaves_;
  std::vector<Branch> branches_;
};

}  // namespace voronoi

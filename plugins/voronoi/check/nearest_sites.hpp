#pragma once

#include "check/kd_tree.hpp"

#include <mutex>
#include <optional>

namespace voronoi {

// Exact nearest sites for the pixels of a map, given a guess that is usually right. Like the tree,
// it shares no code with the solvers. Threads may ask at once.
class NearestSites {
 public:
  NearestSites(Size size, std::span<const Point> sites);

  // The lowest index among the nearest sites.
  Label nearest(Point pixel, Label guess) const;

 private:
  // Of the square that holds this coordinate. Those at the map's edges reach out without end.
  std::size_t square_of(std::int64_t coordinate, std::size_t squares) const;
  Label ask_tree(Point pixel, Label guess) const;

  std::span<const Point> sites_;
  int side_bits_ = 0;
  std::size_t columns_ = 0;
  std::size_t rows_ = 0;
  std::vector<std::uint32_t> starts_;  // For each square, row by row, and one more.
  std::vector<Site> by_square_;
  // Building it takes longer than all the rest, and evenly spread sites never need it.
  mutable std::once_flag tree_is_built_;
  mutable std::optional<KdTree> tree_;
};

}  // namespace voronoi

#pragma once

#include "map.hpp"

#include <span>
#include <vector>

namespace voronoi {

// Exact nearest sites for verification. It shares no search or arithmetic with the solvers.
class KdTree {
 public:
  explicit KdTree(std::span<const Point> sites);

  // The lowest index among the nearest sites. `guess` is any site; a good one speeds the search.
  Label nearest(Point pixel, Site guess) const;

 private:
  struct Box {
    Point low;
    Point high;
  };
  struct Search;

  // Node i covers a range of sites_, and nodes 2i + 1 and 2i + 2 its halves.
  void build(std::size_t node, std::span<Site> sites);
  void visit(std::size_t node, std::span<const Site> sites, Search& search) const;

  std::vector<Site> sites_;
  std::vector<Box> boxes_;
};

}  // namespace voronoi

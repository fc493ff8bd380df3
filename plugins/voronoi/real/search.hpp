// The search of the tree for one point.
#pragma once

#include "real/tree.hpp"

namespace voronoi {

// Calls visit(leaf, index, square) for the sites within `limit`, a squared distance that it may
// lower. The nearest child is taken first.
template <class Visit>
ASSAY_HOST_DEVICE void for_sites_near(const Tree& tree, Vector point, const double& limit,
                                      Visit visit) {
  struct Pending {
    Node node;
    float gap;  // Squared, and rounded down.
  };
  Pending stack[(fan - 1) * most_levels + 1];
  int depth = 0;
  for (stack[depth++] = {tree.root(), 0}; depth > 0;) {
    const Pending next = stack[--depth];
    if (next.gap > limit) continue;
    double squares[fan];
    if (next.node.level() == 0) {
      const Leaf& leaf = tree.leaves[next.node.index()];
      for (std::uint32_t site = 0; site < fan; ++site)
        squares[site] = squared_distance(point, leaf[site].at);
      for (std::uint32_t site = 0; site < fan; ++site) {
        if (squares[site] <= limit) visit(leaf, site, squares[site]);
      }
      continue;
    }
    const Branch& branch = tree.branch(next.node);
    for (std::uint32_t child = 0; child < fan; ++child)
      squares[child] = branch[child].squared_gap(point);
    Pending nearest{};
    double least = -1;
    for (std::uint32_t child = 0; child < fan; ++child) {
      if (squares[child] > limit) continue;
      const Pending found{next.node.child(child), static_cast<float>(squares[child] * 0.999'999'8)};
      if (least >= 0) stack[depth++] = squares[child] < least ? nearest : found;
      if (least < 0 || squares[child] < least) nearest = found, least = squares[child];
    }
    if (least >= 0) stack[depth++] = nearest;
  }
}

struct NearestSite {
  RealSite site{};
  double square = 16;       // Beyond any site.
  double next_square = 16;  // Of the runner-up, if that is within the margin.
};

ASSAY_HOST_DEVICE inline NearestSite find_nearest(const Tree& tree, Vector point) {
  NearestSite nearest;
  double limit = nearest.square;
  for_sites_near(tree, point, limit, [&](const Leaf& leaf, std::uint32_t index, double square) {
    if (square < nearest.square) {
      nearest = {leaf[index], square, nearest.square};
      limit = lengthened(square, margin);
    } else if (square < nearest.next_square) {
      nearest.next_square = square;
    }
  });
  return nearest;
}

struct TreeSearch {
  Tree tree;
  Surface surface;

  ASSAY_HOST_DEVICE Label operator()(Point pixel) const {
    const Vector point = surface.at(pixel);
    const NearestSite nearest = find_nearest(tree, point);
    const double limit = lengthened(nearest.square, surface.tie);
    Label lowest = nearest.site.label;
    if (nearest.next_square > limit) return lowest;
    for_sites_near(tree, point, limit, [&](const Leaf& leaf, std::uint32_t index, double) {
      // NOLINTNEXTLINE(readability-use-std-min-max): kernels cannot call it.
      if (leaf.labels[index] < lowest) lowest = leaf.labels[index];
    });
    return lowest;
  }
};

}  // namespace voronoi

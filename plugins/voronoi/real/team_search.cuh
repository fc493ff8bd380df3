#pragma once

#include "real/tree.hpp"
#include "warp.cuh"

namespace voronoi {

// A team's shared memory.
struct TeamStack {
  struct alignas(8) Pending {
    Node node;
    float gap;  // Squared.
  };
  Pending entries[(fan - 1) * most_levels + 1];
};

// A site that is the nearest to the point as far as single precision tells, which is enough for a
// champion. Eight lanes search together, one for each child.
__device__ inline Label find_near_site(const Tree& tree, Vector point, TeamStack& stack) {
  const unsigned child = lane() % fan;
  const unsigned team = 0xFFU << (lane() - child);
  float limit = 16;
  Label found = 0;
  int depth = 0;
  for (Node node = tree.root();;) {
    const bool is_leaf = node.level() == 0;
    const float square = is_leaf ? squared_distance(point, tree.leaves[node.index()][child].at)
                                 : tree.branch(node)[child].squared_gap(point);
    float least = square;
    for (int step = fan / 2; step > 0; step /= 2)
      least = fminf(least, __shfl_xor_sync(team, least, step));
    const unsigned nearest = (__ffs(__ballot_sync(team, square == least)) - 1) % fan;
    if (least < limit && !is_leaf) {
      const bool waits = square < limit && child != nearest;
      const unsigned waiting = __ballot_sync(team, waits);
      if (waits) stack.entries[depth + lanes_below(waiting)] = {node.child(child), square};
      depth += __popc(waiting);
      node = node.child(nearest);
      continue;
    }
    if (least < limit) {
      limit = least;
      found = tree.leaves[node.index()].labels[nearest];
    }
    __syncwarp(team);
    do {
      if (depth == 0) return found;
    } while (stack.entries[--depth].gap >= limit);
    node = stack.entries[depth].node;
    __syncwarp(team);
  }
}

}  // namespace voronoi

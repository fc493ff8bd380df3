#pragma once

#include "real/arena.hpp"
#include "warp.cuh"

namespace voronoi {

// The sites that can win in an arena, in a warp's shared memory.
template <int Room>
class Candidates {
 public:
  // Their number, or 0 if there is no room for them. All 32 lanes call this. It goes down the tree
  // a level at a time, with a lane for each child of four nodes.
  __device__ int gather(const Tree& tree, const Arena& arena) {
    __syncwarp();
    if (lane() == 0) lists_[tree.top % 2][0] = 0;
    int count = 1;
    for (int level = tree.top; level >= 0; --level) {
      __syncwarp();
      const int children = count * fan;
      count = 0;
      for (int first = 0; first < children; first += 32) {
        const std::uint32_t parent = lists_[level % 2][min(first + lane(), children - 1) / fan];
        const std::uint32_t child = lane() % fan;
        const bool passes =
            (first + lane() < children) &
            (level > 0 ? arena.may_hold_winner(tree.branch(Node::at(level, parent))[child])
                       : arena.can_win(tree.leaves[parent][child].at));
        const unsigned passed = __ballot_sync(all_lanes, passes);
        if (count + __popc(passed) > (level > 0 ? Room / 2 : Room)) return 0;
        if (passes) lists_[1 - level % 2][count + lanes_below(passed)] = parent * fan + child;
        count += __popc(passed);
      }
    }
    __syncwarp();
    return count;
  }

  __device__ RealSite site(const Tree& tree, std::size_t index) const {
    const std::uint32_t place = lists_[1][index];
    return tree.leaves[place / fan][place % fan];
  }

  // In double precision.
  __device__ Label nearest(const Tree& tree, int count, const Surface& surface, Point pixel) const {
    return nearest_among(surface, pixel, count,
                         [&](std::size_t index) { return site(tree, index); });
  }

 private:
  // The nodes of one level and of the next. The last list is of sites, by their place in the
  // leaves.
  std::uint32_t lists_[2][Room];
};

}  // namespace voronoi

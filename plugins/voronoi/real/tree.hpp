// A tree over the distinct sites, in their order along a Hilbert curve. The CPU and the GPU share
// it. A leaf has eight sites and a branch eight children.
#pragma once

#include "real/box.hpp"

namespace voronoi {

inline constexpr std::uint32_t fan = 8;
inline constexpr int most_levels = 10;  // For 2^30 sites.

// Spare places in the tree hold this point, which is beyond any search.
ASSAY_HOST_DEVICE constexpr Vector nowhere() {
  return {64, 0, 0};
}

// Each hemisphere is projected on the plane y = 0, which leaves a flat map as it is.
ASSAY_HOST_DEVICE inline std::uint64_t curve_key(Vector point) {
  const double scale = 0x1.fffffp29 / (1 + std::abs(point.y));
  auto x = static_cast<std::uint32_t>(point.x * scale + 0x1p30);
  auto z = static_cast<std::uint32_t>(point.z * scale + 0x1p30);
  std::uint64_t key = point.y < 0 ? 1 : 0;
  for (int bit = 30; bit >= 0; --bit) {
    const std::uint32_t right = x >> bit & 1;
    const std::uint32_t up = z >> bit & 1;
    key = key << 2 | (3 * right ^ up);
    // The lower quadrants are transposed, and the last is also turned around.
    const std::uint32_t change = (up - 1) & (x ^ z ^ (0 - right));
    x ^= change;
    z ^= change;
  }
  return key;
}

struct alignas(16) Keyed {
  std::uint64_t key;
  std::uint64_t label;  // Wide, to leave no padding.
};

// Along the curve. Sites in one place come together, and the only one that can win comes first.
struct CurveOrder {
  const Vector* sites;

  ASSAY_HOST_DEVICE bool coincide(const Keyed& left, const Keyed& right) const {
    return left.key == right.key && sites[left.label] == sites[right.label];
  }
  ASSAY_HOST_DEVICE bool operator()(const Keyed& left, const Keyed& right) const {
    if (left.key != right.key) return left.key < right.key;
    const Vector gap = sites[right.label] - sites[left.label];
    if (gap.x != 0) return gap.x > 0;
    if (gap.y != 0) return gap.y > 0;
    return gap.z != 0 ? gap.z > 0 : left.label < right.label;
  }
};

// The bounds of a node's children, laid out for SIMD and for a warp.
struct alignas(64) Branch {
  double vectors[5][3][fan];

  ASSAY_HOST_DEVICE Vector vector(int which, std::uint32_t child) const {
    return {vectors[which][0][child], vectors[which][1][child], vectors[which][2][child]};
  }
  ASSAY_HOST_DEVICE Box operator[](std::uint32_t child) const {
    const Vector halves = vector(4, child);
    return {vector(0, child),
            {vector(1, child), vector(2, child), vector(3, child)},
            {halves.x, halves.y, halves.z}};
  }
  ASSAY_HOST_DEVICE void set(std::uint32_t child, const Box& box) {
    const Vector all[5] = {box.centre,
                           box.axes[0],
                           box.axes[1],
                           box.axes[2],
                           {box.halves[0], box.halves[1], box.halves[2]}};
    for (int which = 0; which < 5; ++which) {
      vectors[which][0][child] = all[which].x;
      vectors[which][1][child] = all[which].y;
      vectors[which][2][child] = all[which].z;
    }
  }
};

struct alignas(32) Leaf {
  double x[fan];
  double y[fan];
  double z[fan];
  Label labels[fan];

  ASSAY_HOST_DEVICE RealSite operator[](std::uint32_t index) const {
    return {{x[index], y[index], z[index]}, labels[index]};
  }
  ASSAY_HOST_DEVICE void set(std::uint32_t index, RealSite site) {
    x[index] = site.at.x;
    y[index] = site.at.y;
    z[index] = site.at.z;
    labels[index] = site.label;
  }
};

// One number for a leaf or a branch: its level, 0 for a leaf, above its index in that level.
struct Node {
  std::uint32_t bits;

  ASSAY_HOST_DEVICE static Node at(std::uint32_t level, std::uint32_t index) {
    return {level << 28 | index};
  }
  ASSAY_HOST_DEVICE std::uint32_t level() const { return bits >> 28; }
  ASSAY_HOST_DEVICE std::uint32_t index() const { return bits % (1U << 28); }
  ASSAY_HOST_DEVICE Node child(std::uint32_t which) const {
    return at(level() - 1, index() * fan + which);
  }
};

struct Tree {
  Leaf* leaves = nullptr;
  Branch* branches = nullptr;
  std::uint32_t top = 0;  // The root's level.
  std::uint32_t counts[most_levels]{};
  std::uint32_t starts[most_levels + 1]{};  // Of each level but the leaves, among the branches.

  // The caller then provides the memory.
  static Tree with_room_for(std::size_t sites) {
    Tree tree;
    tree.counts[0] = static_cast<std::uint32_t>((sites + fan - 1) / fan);
    while (tree.counts[tree.top] > 1) {
      const std::uint32_t level = ++tree.top;
      tree.counts[level] = (tree.counts[level - 1] + fan - 1) / fan;
      tree.starts[level + 1] = tree.starts[level] + tree.counts[level];
    }
    return tree;
  }
  std::size_t branch_count() const { return starts[top + 1]; }

  // The nodes of this level that its parents have room for, spare ones included.
  ASSAY_HOST_DEVICE std::uint32_t places(std::uint32_t level) const {
    return level < top ? counts[level + 1] * fan : 0;
  }
  ASSAY_HOST_DEVICE Node root() const { return Node::at(top, 0); }
  ASSAY_HOST_DEVICE Branch& branch(Node node) const {
    return branches[starts[node.level()] + node.index()];
  }

  // Records a node's bounds in its parent. They come from two levels down, which fits closer than
  // one would, and so levels 0 and 1 need only the leaves.
  template <class Team>
  ASSAY_HOST_DEVICE void bound(Node node) const {
    const std::uint32_t level = node.level();
    const std::uint32_t parts = level == 0 ? fan : fan * fan;
    const std::uint32_t groups = counts[level == 0 ? 0 : level - 1];
    const std::uint32_t first = node.index() * parts;
    const auto fit = [&](auto part_at) {
      if (first / fan >= groups || part_at(first).centre == nowhere())
        return Box{nowhere(), {{1, 0, 0}}};
      return enclose<Team>(part_at(first).centre, [&](auto visit) {
        for (std::uint32_t index = first + Team::rank();
             index < first + parts && index / fan < groups; index += Team::size) {
          const Box part = part_at(index);
          if (!(part.centre == nowhere())) visit(part);
        }
      });
    };
    const Box box =
        level < 2
            ? fit([&](std::uint32_t index) { return Box{leaves[index / fan][index % fan].at}; })
            : fit([&](std::uint32_t index) {
                return branch(Node::at(level - 1, index / fan))[index % fan];
              });
    if (Team::rank() == 0)
      branch(Node::at(level + 1, node.index() / fan)).set(node.index() % fan, box);
  }
};

}  // namespace voronoi

// A tree over the distinct sites, in their order along a Hilbert curve. The CPU and the GPU share
// it.
//
// A leaf has eight sites and a node eight children. Each is bounded by a cylinder, which unlike a
// box hugs sites that follow a road or a coast, so that a search from afar stays logarithmic.
#pragma once

#include "real/space.hpp"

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

struct Cylinder {
  Vector centre;
  Vector axis{1, 0, 0};
  double half_length = 0;
  double radius = 0;

  // A lower bound on the squared distance to what it holds.
  ASSAY_HOST_DEVICE double squared_gap(Vector point) const {
    const Vector offset = point - centre;
    const double along = dot(offset, axis);
    const double past_end = std::abs(along) - half_length;
    const double past_side = length(offset - axis * along) - radius;
    // Twice each, or 0 if it is negative.
    const double end = past_end + std::abs(past_end);
    const double side = past_side + std::abs(past_side);
    return (end * end + side * side) / 4;
  }

  ASSAY_HOST_DEVICE Vector end(int sign) const { return centre + axis * (sign * half_length); }
};

// The children of a node, laid out for SIMD and for a warp.
struct alignas(64) Branch {
  double numbers[8][fan];

  ASSAY_HOST_DEVICE Cylinder operator[](std::uint32_t child) const {
    return {{numbers[0][child], numbers[1][child], numbers[2][child]},
            {numbers[3][child], numbers[4][child], numbers[5][child]},
            numbers[6][child],
            numbers[7][child]};
  }
  ASSAY_HOST_DEVICE void set(std::uint32_t child, const Cylinder& to) {
    const double all[8] = {to.centre.x, to.centre.y, to.centre.z,    to.axis.x,
                           to.axis.y,   to.axis.z,   to.half_length, to.radius};
    for (int index = 0; index < 8; ++index) numbers[index][child] = all[index];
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

// A cylinder around those that part(0) to part(7) give. Spare ones come last, and are left out.
template <class Part>
ASSAY_HOST_DEVICE Cylinder enclose(Part part) {
  std::uint32_t count = 0;
  while (count < fan && !(part(count).centre == nowhere())) ++count;
  if (count <= 1) return part(0);
  const auto each_end = [&](auto visit) {
    for (std::uint32_t index = 0; index < count; ++index) {
      const Cylinder inner = part(index);
      visit(inner, inner.end(-1));
      visit(inner, inner.end(1));
    }
  };
  const auto furthest_from = [&](Vector start) {
    Vector furthest = start;
    double most = 0;
    each_end([&](const Cylinder&, Vector end) {
      const double square = squared_distance(start, end);
      if (square > most) most = square, furthest = end;
    });
    return furthest;
  };
  const Vector first = furthest_from(part(0).centre);
  const Vector span = furthest_from(first) - first;
  Cylinder outer{first};
  if (length(span) > margin) outer.axis = span * (1 / length(span));
  double low = 0;
  double high = 0;
  each_end([&](const Cylinder& inner, Vector end) {
    const double along = dot(end - first, outer.axis);
    const double tilt = length(outer.axis - inner.axis * dot(inner.axis, outer.axis));
    low = std::fmin(low, along - inner.radius * tilt);
    high = std::fmax(high, along + inner.radius * tilt);
    outer.radius = std::fmax(outer.radius, length(end - first - outer.axis * along) + inner.radius);
  });
  outer.centre = first + outer.axis * ((low + high) / 2);
  outer.half_length = (high - low) / 2 + margin;
  outer.radius += margin;
  return outer;
}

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

  ASSAY_HOST_DEVICE Node root() const { return Node::at(top, 0); }
  ASSAY_HOST_DEVICE Branch& branch(Node node) const {
    return branches[starts[node.level()] + node.index()];
  }

  // Records the bounds of a finished node, or of a spare place, in its parent.
  ASSAY_HOST_DEVICE void bound(Node node) const {
    Cylinder bounds{nowhere()};
    if (node.index() < counts[node.level()]) {
      bounds =
          node.level() == 0
              ? enclose([&](std::uint32_t site) { return Cylinder{leaves[node.index()][site].at}; })
              : enclose([&](std::uint32_t child) { return branch(node)[child]; });
    }
    branch(Node::at(node.level() + 1, node.index() / fan)).set(node.index() % fan, bounds);
  }
};

}  // namespace voronoi

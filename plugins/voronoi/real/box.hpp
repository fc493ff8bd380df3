// Boxes at any angle. Unlike upright ones they hug sites that follow a road or a coast, so that a
// search from afar stays logarithmic.
#pragma once

#include "real/space.hpp"

namespace voronoi {

struct Box {
  Vector centre;
  Vector axes[3]{};
  double halves[3]{};

  // A lower bound on the squared distance to what it holds.
  ASSAY_HOST_DEVICE double squared_gap(Vector point) const {
    const auto twice_past = [&](int axis) {
      const double past = std::abs(dot(point - centre, axes[axis])) - halves[axis];
      return past + std::abs(past);
    };
    const Vector gap{twice_past(0), twice_past(1), twice_past(2)};
    return dot(gap, gap) / 4;
  }

  // How far it reaches from its centre in this direction.
  ASSAY_HOST_DEVICE double reach(Vector direction) const {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) sum += halves[axis] * std::abs(dot(axes[axis], direction));
    return sum;
  }
};

// The threads that fit a box together, and how they combine their findings.
struct OneThread {
  static constexpr std::uint32_t size = 1;
  ASSAY_HOST_DEVICE static std::uint32_t rank() { return 0; }
  ASSAY_HOST_DEVICE static double greatest(double value) { return value; }
  ASSAY_HOST_DEVICE static Vector of_greatest(double, Vector own) { return own; }
};

// A unit vector at a right angle to `axis`, which is one too, and towards `other` if that is clear.
ASSAY_HOST_DEVICE inline Vector beside(Vector axis, Vector other) {
  other = other - axis * dot(other, axis);
  if (length(other) < margin) other = std::abs(axis.x) < 0.5 ? Vector{1, 0, 0} : Vector{0, 0, 1};
  other = other - axis * dot(other, axis);  // Again, as the first may have cancelled most digits.
  return other * (1 / length(other));
}

// A box around those that each_part(visit) visits, in all threads of the team. `start` is the
// centre of one. It lies along a side of a large triangle of their centres, whichever fits best.
template <class Team, class EachPart>
ASSAY_HOST_DEVICE Box enclose(Vector start, EachPart each_part) {
  const auto furthest = [&](Vector from, Vector ignored_axis) {
    Vector found = from;
    double most = 0;
    each_part([&](const Box& part) {
      const Vector offset = part.centre - from;
      const Vector aside = offset - ignored_axis * dot(offset, ignored_axis);
      if (dot(aside, aside) > most) most = dot(aside, aside), found = part.centre;
    });
    return Team::of_greatest(most, found);
  };
  const Vector first = furthest(start, {});
  const Vector second = furthest(first, {});
  const Vector along = beside({}, second - first);
  const Vector third = furthest(first, along);
  const Vector across = beside(along, third - first);
  const Vector normal = cross(along, across);
  const Vector one_side = beside(normal, third - first);
  const Vector other_side = beside(normal, third - second);

  constexpr int count = 7;
  const Vector directions[count] = {
      along, across, one_side, cross(normal, one_side), other_side, cross(normal, other_side),
      normal};
  double ahead[count]{};
  double behind[count]{};
  each_part([&](const Box& part) {
    for (int index = 0; index < count; ++index) {
      const double at = dot(part.centre - first, directions[index]);
      const double reach = part.reach(directions[index]);
      ahead[index] = reach + at > ahead[index] ? reach + at : ahead[index];
      behind[index] = reach - at > behind[index] ? reach - at : behind[index];
    }
  });
  double halves[count];
  Vector shifts[count];
  for (int index = 0; index < count; ++index) {
    const double front = Team::greatest(ahead[index]);
    const double back = Team::greatest(behind[index]);
    halves[index] = (front + back) / 2 + margin;
    shifts[index] = directions[index] * ((front - back) / 2);
  }
  Box best{};
  for (int pair = 0; pair < count - 1; pair += 2) {
    if (pair > 0 && halves[pair] * halves[pair + 1] >= best.halves[0] * best.halves[1]) continue;
    best = {first + (shifts[pair] + shifts[pair + 1] + shifts[count - 1]),
            {directions[pair], directions[pair + 1], normal},
            {halves[pair], halves[pair + 1], halves[count - 1]}};
  }
  return best;
}

}  // namespace voronoi

// The problem that every search solves, and its answer.
#pragma once

#include "geometry/edges.hpp"
#include "geometry/grid_view.hpp"

#include <functional>
#include <vector>

namespace xgrid {

struct GridPair {
  GridView source;
  GridView target;
  Edges edges = Edges::straight;
  double threshold = 1e-6;  // Of the smaller cell's area: overlaps up to this are dropped.
};

// The exchange grid, ordered by source cell and then by target cell.
template <template <class> class Pointer>
struct OverlapArrays {
  std::size_t size = 0;
  Pointer<CellIndex> source = nullptr;
  Pointer<CellIndex> target = nullptr;
  Pointer<double> area = nullptr;  // m^2
  // For order 2, otherwise null: east and north from the source cell's centroid, in radians.
  Pointer<double> distance = nullptr;

  OverlapArrays first(std::size_t count) const { return {count, source, target, area, distance}; }
};

template <class T>
using Reading = const T*;
template <class T>
using Writing = T*;
using Overlaps = OverlapArrays<Reading>;
using OverlapRoom = OverlapArrays<Writing>;

inline Overlaps as_filled(const OverlapRoom& room) {
  return {room.size, room.source, room.target, room.area, room.distance};
}

// Overlaps that own their memory.
struct OverlapList {
  std::vector<CellIndex> source;
  std::vector<CellIndex> target;
  std::vector<double> area;
  std::vector<double> distance;

  void add(CellIndex from, CellIndex to, double m2) {
    source.push_back(from);
    target.push_back(to);
    area.push_back(m2);
  }
  void add(const OverlapList& other, std::size_t index) {
    add(other.source[index], other.target[index], other.area[index]);
    if (other.distance.empty()) return;
    distance.insert(distance.end(), {other.distance[2 * index], other.distance[2 * index + 1]});
  }
  void resize(std::size_t size, bool with_distances = false) {
    source.resize(size);
    target.resize(size);
    area.resize(size);
    distance.resize(with_distances ? 2 * size : 0);
  }
  OverlapRoom room() {
    return {area.size(), source.data(), target.data(), area.data(),
            distance.empty() ? nullptr : distance.data()};
  }
};

// Told the name of each stage as it begins.
using Phases = std::function<void(const char*)>;
inline void no_phases(const char*) {}

}  // namespace xgrid

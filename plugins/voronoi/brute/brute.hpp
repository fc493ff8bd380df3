// Every pixel tries every site.
#pragma once

#include "map.hpp"

#include <span>

struct CUstream_st;

namespace voronoi {

struct BruteSearch {
  const Point* sites;
  Label count;

  ASSAY_HOST_DEVICE Label operator()(Point pixel) const {
    std::int64_t least = INT64_MAX;
    Label nearest = 0;
    for (Label label = 0; label < count; ++label) {
      const std::int64_t distance = squared_distance(pixel, sites[label]);
      if (distance < least) {
        least = distance;
        nearest = label;
      }
    }
    return nearest;
  }
};

inline void solve_brute(Size size, std::span<const Point> sites, std::span<Label> labels) {
  for_each_pixel(size, labels, BruteSearch{sites.data(), static_cast<Label>(sites.size())});
}

// The spans are in device memory.
void solve_brute_cuda(Size size, std::span<const Point> sites, std::span<Label> labels,
                      CUstream_st* stream);

}  // namespace voronoi

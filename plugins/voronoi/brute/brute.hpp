// Every pixel tries every site.
#pragma once

#include "real/space.hpp"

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

struct RealBruteSearch {
  Surface surface;
  const Vector* sites;
  std::size_t count;

  ASSAY_HOST_DEVICE Label operator()(Point pixel) const {
    return nearest_among(surface, pixel, count, [&](std::size_t index) {
      return RealSite{sites[index], static_cast<Label>(index)};
    });
  }
};

void solve_brute(Size size, std::span<const Point> sites, std::span<Label> labels);
void solve_real_brute(const Surface& surface, std::span<const Vector> sites,
                      std::span<Label> labels);

// All arrays are in device memory.
void solve_brute_cuda(Size size, std::span<const Point> sites, std::span<Label> labels,
                      CUstream_st* stream);
void solve_real_brute_cuda(const Surface& surface, std::span<const Vector> sites,
                           std::span<Label> labels, CUstream_st* stream);

}  // namespace voronoi

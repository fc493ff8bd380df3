#include "brute/brute.hpp"

#include <assay/support/simd.hpp>

namespace voronoi {

void solve_brute(Size size, std::span<const Point> sites, std::span<Label> labels) {
  for_each_pixel(size, labels, BruteSearch{sites.data(), static_cast<Label>(sites.size())});
}

void solve_real_brute(const Surface& surface, std::span<const Vector> sites,
                      std::span<Label> labels) {
  assay::with_simd([&] {  // For FMA.
    for_each_pixel(surface.size, labels, RealBruteSearch{surface, sites.data(), sites.size()});
  });
}

}  // namespace voronoi

#include "brute/brute.hpp"

#include "each_pixel.cuh"

namespace voronoi {

void solve_brute_cuda(Size size, std::span<const Point> sites, std::span<Label> labels,
                      cudaStream_t stream) {
  const BruteSearch search{sites.data(), static_cast<Label>(sites.size())};
  launch_for_each_pixel(size, labels.data(), search, stream);
}

void solve_real_brute_cuda(const Surface& surface, std::span<const Vector> sites,
                           std::span<Label> labels, cudaStream_t stream) {
  const RealBruteSearch search{surface, sites.data(), sites.size()};
  launch_for_each_pixel(surface.size, labels.data(), search, stream);
}

}  // namespace voronoi

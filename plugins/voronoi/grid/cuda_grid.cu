#include "grid/cuda_grid.hpp"

#include "each_pixel.cuh"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

namespace voronoi {
namespace {

__global__ void hash_sites(Grid grid, const Point* points, Label count, std::uint32_t* keys,
                           int4* sites, std::uint32_t* counts) {
  const Label label = blockIdx.x * blockDim.x + threadIdx.x;
  if (label >= count) return;
  keys[label] = grid.bin(points[label]);
  sites[label] = {points[label].x, points[label].y, static_cast<int>(label), 0};
  atomicAdd(counts + keys[label], 1);
}

}  // namespace

void CudaGrid::bin(std::span<const Point> sites) {
  constexpr unsigned threads = 256;
  const auto count = static_cast<Label>(sites.size());
  // As four words, so that the sort does not read a Site's unwritten padding.
  auto* const words = reinterpret_cast<int4*>(sorted_.data());
  static_assert(sizeof(Site) == sizeof(int4));
  assay::check_cuda(cudaMemsetAsync(starts_.data(), 0, starts_.bytes(), stream_), "cudaMemset");
  assay::launch_threads(hash_sites, count, threads, stream_, grid_, sites.data(), count,
                        keys_.data(), words, starts_.data());
  const auto policy = thrust::cuda::par.on(stream_);
  thrust::sort_by_key(policy, keys_.data(), keys_.data() + count, words);
  thrust::exclusive_scan(policy, starts_.data(), starts_.data() + starts_.size(), starts_.data());
}

void CudaGrid::label(std::span<Label> labels) const {
  launch_for_each_pixel(size_, labels.data(), RingSearch{grid_, starts_.data(), sorted_.data()},
                        stream_);
}

}  // namespace voronoi

#include "tiles/cuda_off_map.hpp"

#include <assay/support/launch.cuh>

#include <algorithm>

namespace voronoi {
namespace {

__global__ void make_real(Size size, const Point* points, std::size_t count,
                          const Progress* progress, Column* columns, Row* rows, Vector* sites,
                          bool* is_needed) {
  if (progress->has_given_up == 0) return;
  const auto index = static_cast<std::int32_t>(assay::thread_index());
  if (index < size.width) columns[index] = {as_real({index, 0}).x, 0};
  if (index < size.height) rows[index] = {1, as_real({0, index}).z};
  const bool is_site = std::size_t(index) < count;
  if (is_site) sites[index] = as_real(points[index]);
  if (__syncthreads_or(is_site && !size.holds(points[index])) && threadIdx.x == 0)
    *is_needed = true;
}

}  // namespace

CudaOffMap::CudaOffMap(Size size, std::size_t sites, cudaStream_t stream)
    : size_(size),
      stream_(stream),
      columns_(size.width),
      rows_(size.height),
      sites_(sites),
      solver_({size, columns_.data(), rows_.data(), 0}, sites, stream) {}

bool CudaOffMap::label(std::span<const Point> sites, const Progress* progress,
                       std::span<Label> labels) {
  *is_needed_ = false;
  assay::launch_threads(make_real, std::max({sites.size(), columns_.size(), rows_.size()}), 1024,
                        stream_, size_, sites.data(), sites.size(), progress, columns_.data(),
                        rows_.data(), sites_.data(), is_needed_.get());
  assay::check_cuda(cudaStreamSynchronize(stream_), "labelling the tiles");
  if (!*is_needed_) return false;
  solver_.bin(sites_.span());
  solver_.label(labels);
  return true;
}

}  // namespace voronoi

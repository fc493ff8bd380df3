#include "real/cuda_tree.hpp"

#include "warp.cuh"

#include <assay/support/launch.cuh>

#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_select.cuh>

namespace voronoi {
namespace {

using assay::check_cuda;
using assay::launch_threads;

__global__ void make_keys(const Vector* sites, Label count, Keyed* order) {
  const std::size_t label = assay::thread_index();
  if (label < count) order[label] = {curve_key(sites[label]), label};
}

struct IsFirstInItsPlace {
  const Vector* sites;
  const Keyed* order;

  __device__ bool operator()(std::uint32_t place) const {
    return place == 0 || !CurveOrder{sites}.coincide(order[place - 1], order[place]);
  }
};

__global__ void fill_leaves(Tree tree, const Vector* sites, const Keyed* order,
                            const std::uint32_t* kept) {
  const std::size_t place = assay::thread_index();
  if (place >= std::size_t{tree.counts[0]} * fan) return;
  RealSite site{nowhere(), 0};
  if (place < kept[0]) {
    site.label = order[kept[1 + place]].label;
    site.at = sites[site.label];
  }
  tree.leaves[place / fan].set(place % fan, site);
}

struct OneWarp {
  static constexpr std::uint32_t size = 32;
  __device__ static std::uint32_t rank() { return lane(); }
  __device__ static double greatest(double value) {
    for (int step = 16; step > 0; step /= 2)
      value = fmax(value, __shfl_xor_sync(all_lanes, value, step));
    return value;
  }
  __device__ static Vector of_greatest(double value, Vector own) {
    const int from = __ffs(__ballot_sync(all_lanes, value == greatest(value))) - 1;
    return {__shfl_sync(all_lanes, own.x, from), __shfl_sync(all_lanes, own.y, from),
            __shfl_sync(all_lanes, own.z, from)};
  }
};

__global__ void bound_leaves(const __grid_constant__ Tree tree) {
  const std::size_t index = assay::thread_index();
  if (index < tree.places(0)) tree.bound<OneThread>(Node::at(0, index));
}

// This level and the next, which does not depend on it.
__global__ void bound_branches(const __grid_constant__ Tree tree, std::uint32_t level) {
  std::uint32_t index = assay::thread_index() / 32;
  if (index >= tree.places(level)) index -= tree.places(level++);
  if (index < tree.places(level)) tree.bound<OneWarp>(Node::at(level, index));
}

// The arrays of the sort and the selection. Without storage, each only says how much it needs.
struct Ordering {
  const Vector* sites;
  Keyed* order;
  std::uint32_t* kept;
  int count;
  cudaStream_t stream;

  std::size_t sort(void* storage, std::size_t bytes) const {
    check_cuda(
        cub::DeviceMergeSort::SortKeys(storage, bytes, order, count, CurveOrder{sites}, stream),
        "sorting the sites");
    return bytes;
  }
  std::size_t select(void* storage, std::size_t bytes) const {
    check_cuda(
        cub::DeviceSelect::If(storage, bytes, thrust::counting_iterator<std::uint32_t>(0), kept + 1,
                              kept, count, IsFirstInItsPlace{sites, order}, stream),
        "dropping repeated sites");
    return bytes;
  }
};

}  // namespace

CudaTree::CudaTree(std::size_t sites, cudaStream_t stream)
    : stream_(stream),
      tree_(Tree::with_room_for(sites)),
      order_(sites),
      kept_(sites + 1),
      leaves_(tree_.counts[0]),
      branches_(tree_.branch_count()) {
  tree_.leaves = leaves_.data();
  tree_.branches = branches_.data();
  const Ordering ordering{nullptr, order_.data(), kept_.data(), static_cast<int>(sites), stream};
  storage_ = assay::DeviceBuffer<std::byte>(
      std::max(ordering.sort(nullptr, 0), ordering.select(nullptr, 0)));
}

void CudaTree::build(std::span<const Vector> sites) {
  const Ordering ordering{sites.data(), order_.data(), kept_.data(), static_cast<int>(sites.size()),
                          stream_};
  launch_threads(make_keys, sites.size(), 256, stream_, sites.data(), ordering.count,
                 order_.data());
  ordering.sort(storage_.data(), storage_.bytes());
  ordering.select(storage_.data(), storage_.bytes());
  launch_threads(fill_leaves, leaves_.size() * fan, 256, stream_, tree_, sites.data(),
                 order_.data(), kept_.data());
  launch_threads(bound_leaves, tree_.places(0), 64, stream_, tree_);
  for (std::uint32_t level = 1; level < tree_.top; level += 2) {
    const std::size_t warps = tree_.places(level) + tree_.places(level + 1);
    launch_threads(bound_branches, 32 * warps, 64, stream_, tree_, level);
  }
}

}  // namespace voronoi

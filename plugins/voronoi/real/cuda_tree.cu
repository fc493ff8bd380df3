#include "real/cuda_tree.hpp"

#include "warp.cuh"

#include <assay/support/launch.cuh>

#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

namespace voronoi {
namespace {

using assay::check_cuda;
using assay::launch_threads;

__global__ void make_keys(const Vector* sites, Label count, std::uint64_t* keys, Label* order) {
  const std::size_t label = assay::thread_index();
  if (label >= count) return;
  keys[label] = curve_key(sites[label]);
  order[label] = label;
}

// Of the sites in one place, only the first can win. The sort is stable, so it comes first.
struct IsFirstInItsPlace {
  const Vector* sites;
  const std::uint64_t* keys;
  const Label* order;

  __device__ bool operator()(std::uint32_t place) const {
    return place == 0 || keys[place] != keys[place - 1] ||
           !(sites[order[place]] == sites[order[place - 1]]);
  }
};

__global__ void fill_leaves(Tree tree, const Vector* sites, const Label* order,
                            const std::uint32_t* kept, const std::uint32_t* count) {
  const std::size_t place = assay::thread_index();
  if (place >= std::size_t{tree.counts[0]} * fan) return;
  RealSite site{nowhere(), 0};
  if (place < *count) site = {sites[order[kept[place]]], order[kept[place]]};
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
  if (index < tree.counts[1] * fan) tree.bound<OneThread>(Node::at(0, index));
}

// The places of one level that its parents have room for.
__host__ __device__ std::uint32_t places(const Tree& tree, std::uint32_t level) {
  return level < tree.top ? tree.counts[level + 1] * fan : 0;
}

// This level and the next, which does not depend on it.
__global__ void bound_branches(const __grid_constant__ Tree tree, std::uint32_t level) {
  std::uint32_t index = assay::thread_index() / 32;
  if (index >= places(tree, level)) index -= places(tree, level++);
  if (index < places(tree, level)) tree.bound<OneWarp>(Node::at(level, index));
}

// The arrays of the sort and the selection. Without storage, each only says how much it needs.
struct Ordering {
  std::uint64_t* keys;
  Label* order;
  int count;
  cudaStream_t stream;

  const Label* sorted() const { return order + count; }
  std::uint32_t* kept() const { return order; }
  std::uint32_t* kept_count() const { return order + 2 * std::size_t(count); }

  std::size_t sort(void* storage, std::size_t bytes) const {
    check_cuda(cub::DeviceRadixSort::SortPairs(storage, bytes, keys, keys + count, order,
                                               order + count, count, 0, 64, stream),
               "sorting the sites");
    return bytes;
  }
  std::size_t select(void* storage, std::size_t bytes, const Vector* sites) const {
    check_cuda(cub::DeviceSelect::If(storage, bytes, thrust::counting_iterator<std::uint32_t>(0),
                                     kept(), kept_count(), count,
                                     IsFirstInItsPlace{sites, keys + count, sorted()}, stream),
               "dropping repeated sites");
    return bytes;
  }
};

}  // namespace

CudaTree::CudaTree(std::size_t sites, cudaStream_t stream)
    : stream_(stream),
      tree_(Tree::with_room_for(sites)),
      keys_(2 * sites),
      order_(2 * sites + 1),
      leaves_(tree_.counts[0]),
      branches_(tree_.branch_count()) {
  tree_.leaves = leaves_.data();
  tree_.branches = branches_.data();
  const Ordering ordering{keys_.data(), order_.data(), static_cast<int>(sites), stream};
  storage_ = assay::DeviceBuffer<std::byte>(
      std::max(ordering.sort(nullptr, 0), ordering.select(nullptr, 0, nullptr)));
}

void CudaTree::build(std::span<const Vector> sites) {
  const Ordering ordering{keys_.data(), order_.data(), static_cast<int>(sites.size()), stream_};
  launch_threads(make_keys, sites.size(), 256, stream_, sites.data(), ordering.count, ordering.keys,
                 ordering.order);
  ordering.sort(storage_.data(), storage_.bytes());
  ordering.select(storage_.data(), storage_.bytes(), sites.data());
  launch_threads(fill_leaves, leaves_.size() * fan, 256, stream_, tree_, sites.data(),
                 ordering.sorted(), ordering.kept(), ordering.kept_count());
  launch_threads(bound_leaves, places(tree_, 0), 64, stream_, tree_);
  for (std::uint32_t level = 1; level < tree_.top; level += 2) {
    const std::size_t warps = places(tree_, level) + places(tree_, level + 1);
    launch_threads(bound_branches, 32 * warps, 64, stream_, tree_, level);
  }
}

}  // namespace voronoi

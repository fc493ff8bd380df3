#include "cuda/launch.cuh"
#include "search/cuda_pairs.hpp"

namespace xgrid {
namespace {

// So many finds of each cell are noted as they are counted. Few need a second look.
constexpr unsigned noted_finds = 16;
constexpr int levels_in_one_block = 5;

struct Lookup {
  const Bounds* bounds;
  CellIndex cells;
  std::uint64_t* starts;
  CellIndex* first_finds;  // A row for each of noted_finds.
  int own_shift;           // Of the two cells of a pair.
  int found_shift;
};

__device__ float typical_log_size(const Bounds* bounds, std::uint64_t cells) {
  const Bounds box = bounds[(threadIdx.x + 1) * 2'654'435'761ULL % cells];
  float size = __log2f(static_cast<float>((box.east - box.west) * (box.north - box.south) + 1e-12));
  for (unsigned gap = warp_size / 2; gap > 0; gap /= 2) size += __shfl_xor_sync(~0U, size, gap);
  return size / warp_size;
}

// The target is favoured, since its pairs need half the sorting.
__global__ void choose_side(const Bounds* source, std::size_t sources, const Bounds* target,
                            std::size_t targets, std::uint64_t* target_looks) {
  const float larger = typical_log_size(target, targets) - typical_log_size(source, sources);
  if (threadIdx.x == 0) *target_looks = larger < 2 ? 1 : 0;
}

__global__ void make_keys(BoxTree tree, const Bounds* bounds, std::uint64_t* keys) {
  if (thread_index() < tree.cells)
    keys[thread_index()] = tree.key(thread_index(), bounds[thread_index()]);
}

__global__ void set_leaves(BoxTree tree, const std::uint64_t* keys, const Bounds* bounds) {
  if (thread_index() < tree.leaves()) tree.set_leaf(thread_index(), keys, bounds);
}

__global__ void set_level(BoxTree tree, CellIndex first, CellIndex count) {
  if (thread_index() < count) tree.set_inner(first + thread_index());
}

__global__ void set_top_levels(BoxTree tree, int levels) {
  for (int level = levels - 1; level >= 0; --level) {
    const CellIndex end = lesser(BoxTree::first_at(level + 1), tree.inner);
    for (CellIndex node = BoxTree::first_at(level) + threadIdx.x; node < end; node += blockDim.x)
      tree.set_inner(node);
    __syncthreads();
  }
}

__global__ void count_finds(BoxTree tree, Lookup lookup) {
  const std::size_t cell = thread_index();
  if (cell >= lookup.cells) return;
  CellIndex count = 0;
  tree.find(lookup.bounds[cell], [&](CellIndex found) {
    if (count < noted_finds) lookup.first_finds[std::size_t{count} * lookup.cells + cell] = found;
    ++count;
  });
  lookup.starts[cell] = count;
}

// A block's pairs lie together. They pass through shared memory, as far as it goes, so that they
// are written in whole lines.
__global__ void list_pairs(BoxTree tree, Lookup lookup, std::uint64_t* pairs) {
  constexpr std::uint64_t room = noted_finds * block_size;
  __shared__ std::uint64_t staged[room];
  const std::size_t cell = thread_index();
  const std::size_t first_cell = cell - threadIdx.x;
  const std::uint64_t first = lookup.starts[first_cell];
  if (cell < lookup.cells) {
    std::uint64_t at = lookup.starts[cell];
    const std::uint64_t count = lookup.starts[cell + 1] - at;
    const auto list = [&](CellIndex found) {
      (at - first < room ? staged[at - first] : pairs[at]) =
          cell << lookup.own_shift | std::uint64_t{found} << lookup.found_shift;
      ++at;
    };
    if (count > noted_finds) tree.find(lookup.bounds[cell], list);
    for (std::size_t row = 0; row < count && count <= noted_finds; ++row)
      list(lookup.first_finds[row * lookup.cells + cell]);
  }
  __syncthreads();
  const std::uint64_t end =
      lookup.starts[lesser<std::size_t>(first_cell + block_size, lookup.cells)];
  for (std::uint64_t at = threadIdx.x; at < lesser(end - first, +room); at += block_size)
    pairs[first + at] = staged[at];
}

}  // namespace

BoxTree CudaPairFinder::build_tree(std::span<const Bounds> cells) {
  BoxTree tree(cells.size());
  tree.boxes = boxes_.reserve(tree.nodes() + 3) + 3;  // Four children then share a cache line.
  tree.leaf_cells = leaf_cells_.reserve(tree.leaves());
  launch(make_keys, tree.cells, stream_, tree, cells.data(), keys_.reserve(tree.cells));
  const std::uint64_t* sorted =
      primitives_.sort_keys(keys_.data(), spare_keys_.reserve(tree.cells), tree.cells,
                            tree.cell_bits, tree.cell_bits + 2 * tree.curve_bits);
  launch(set_leaves, tree.leaves(), stream_, tree, sorted, cells.data());
  for (int level = tree.levels - 1; level >= levels_in_one_block; --level) {
    launch(set_level, tree.inner_at(level), stream_, tree, BoxTree::first_at(level),
           tree.inner_at(level));
  }
  launch(set_top_levels, block_size, stream_, tree, lesser(tree.levels, +levels_in_one_block));
  return tree;
}

CellPairs CudaPairFinder::find(std::span<const Bounds> source, std::span<const Bounds> target) {
  launch(choose_side, warp_size, stream_, source.data(), source.size(), target.data(),
         target.size(), starts_.reserve(1));
  const bool target_looks = primitives_.read(starts_.data()) != 0;
  const BoxTree tree = build_tree(target_looks ? source : target);

  const std::span<const Bounds> looking = target_looks ? target : source;
  const int target_bits = static_cast<int>(std::bit_width(target.size()));
  const Lookup lookup{looking.data(),
                      static_cast<CellIndex>(looking.size()),
                      starts_.reserve(looking.size() + 1),
                      first_finds_.reserve(noted_finds * looking.size()),
                      target_looks ? 0 : target_bits,
                      target_looks ? target_bits : 0};
  launch(count_finds, lookup.cells, stream_, tree, lookup);
  primitives_.counts_to_starts(lookup.starts, lookup.cells);
  const std::uint64_t count = primitives_.read(lookup.starts + lookup.cells);
  launch(list_pairs, lookup.cells, stream_, tree, lookup, keys_.reserve(count));
  const int all_bits = target_bits + static_cast<int>(std::bit_width(source.size()));
  return {count,
          primitives_.sort_keys(keys_.data(), spare_keys_.reserve(count), count, lookup.found_shift,
                                all_bits),
          target_bits};
}

}  // namespace xgrid

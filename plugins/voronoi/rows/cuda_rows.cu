// The map itself serves to drop repeats: a site's pixel takes the lowest label there, and keeps it.
// Each column is then a bitmap, with a word for each band of 32 rows.
#include "rows/cuda_rows.hpp"

#include "rows/block_row.cuh"

#include <assay/support/early_launch.cuh>

#include <algorithm>
#include <bit>

namespace voronoi {
namespace {

using assay::check_cuda;

constexpr int band_height = 32;
constexpr int most_rows_per_task = 8;
constexpr int no_row = 2 * max_coordinate;

struct Arguments {
  Size size;
  int rows_per_task;
  const Point* sites;
  std::size_t count;
  Progress* progress;
  std::uint32_t* masks;
  std::int32_t* neighbours;  // For each word, the rows of the next site above its band, and below.
  std::byte* large_rows;
  Label* labels;

  __host__ __device__ Size words() const {
    return {size.width, divide_up(size.height, band_height)};
  }
  __device__ Label label_at(int x, int y) const { return __ldcg(labels + size.offset({x, y})); }
};

// One task's share of a loop.
template <class Visit>
__device__ void share(std::size_t items, unsigned task, Visit visit) {
  for (std::size_t index = task * blockDim.x + threadIdx.x; index < items;
       index += gridDim.x * blockDim.x) {
    visit(index);
  }
}

__device__ void clear(const Arguments& args, unsigned task) {
  share(args.words().pixels(), task, [&](std::size_t word) { args.masks[word] = 0; });
  share(args.count, task, [&](std::size_t label) {
    Label* pixel = args.labels + args.size.offset(args.sites[label]);
    *pixel = UINT32_MAX;
  });
}

__device__ void mark(const Arguments& args, unsigned task) {
  share(args.count, task, [&](std::size_t label) {
    const Point site = args.sites[label];
    if (atomicMin(args.labels + args.size.offset(site), label) != UINT32_MAX) return;
    atomicOr(args.masks + args.words().offset({site.x, site.y / band_height}),
             1U << site.y % band_height);
  });
}

// A thread walks a column, up or down. The chains are few and long, so their warps are dealt out
// to all the tasks in turn.
__device__ void link_bands(const Arguments& args, unsigned task) {
  const Size words = args.words();
  const std::size_t first = (threadIdx.x / 32 * gridDim.x + task) * 32 + lane();
  for (std::size_t index = first; index < 2 * std::size_t(words.width);
       index += gridDim.x * blockDim.x) {
    const bool goes_up = index >= std::size_t(words.width);
    const int x = goes_up ? index - words.width : index;
    int last = goes_up ? no_row : -no_row;
    constexpr int together = 16;
    for (int from = 0; from < words.height; from += together) {
      const auto band_at = [&](int step) {
        return goes_up ? words.height - 1 - from - step : from + step;
      };
      std::uint32_t masks[together];
#pragma unroll
      for (int step = 0; step < together; ++step) {
        if (from + step < words.height)
          masks[step] = __ldcg(args.masks + words.offset({x, band_at(step)}));
      }
#pragma unroll
      for (int step = 0; step < together; ++step) {
        if (from + step >= words.height) break;
        const int band = band_at(step);
        args.neighbours[2 * words.offset({x, band}) + goes_up] = last;
        if (masks[step] != 0)
          last = band * band_height + (goes_up ? __ffs(masks[step]) - 1 : 31 - __clz(masks[step]));
      }
    }
  }
}

// Brings the column's entry up to date for this row, from the row before unless `is_first`.
template <class Row>
__device__ void update(const Arguments& args, Point pixel, bool is_first, const Row& row) {
  const std::size_t word = args.words().offset({pixel.x, pixel.y / band_height});
  const std::uint32_t mask = __ldcg(args.masks + word);
  const int2 beyond = __ldcg(reinterpret_cast<const int2*>(args.neighbours) + word);
  const std::uint32_t before = mask << (31 - pixel.y % band_height);
  const std::uint32_t after = mask >> pixel.y % band_height;
  const int up = before != 0 ? __clz(before) : pixel.y - beyond.x;
  const int down = after != 0 ? __ffs(after) - 1 : beyond.y - pixel.y;
  const int gap = min(up, down);
  using Score = typename Row::Score;
  auto& entry = row.entry(pixel.x);
  if (gap >= max_coordinate) {
    entry = {Row::endless, UINT32_MAX};
    return;
  }
  entry.height = Score{gap} * gap + Score{pixel.x} * pixel.x;
  // The label changes only where the site below draws level, or takes over.
  if (!is_first && static_cast<unsigned>(up - down) > 2) return;
  entry.label = min(up <= down ? args.label_at(pixel.x, pixel.y - up) : UINT32_MAX,
                    down <= up ? args.label_at(pixel.x, pixel.y + down) : UINT32_MAX);
}

template <class Row>
__device__ void label_rows(const Arguments& args, unsigned task, const Row& row) {
  __shared__ int first;  // Of the columns that have sites.
  __shared__ int last;
  const int top = task * args.rows_per_task;
  if (threadIdx.x == 0) first = INT32_MAX, last = 0;
  __syncthreads();
  int own_first = INT32_MAX;
  int own_last = 0;
#pragma unroll 4
  for (int x = threadIdx.x; x < args.size.width; x += blockDim.x) {
    update(args, {x, top}, true, row);
    if (row.entry(x).height != Row::endless) own_first = min(own_first, x), own_last = x;
  }
  atomicMin(&first, own_first);
  atomicMax(&last, own_last);
  __syncthreads();
  for (int y = top;;) {
    row.solve(first, last, args.labels + args.size.offset({0, y}));
    if (++y == min(top + args.rows_per_task, args.size.height)) return;
    __syncthreads();
#pragma unroll 4
    for (int x = first + threadIdx.x; x <= last; x += blockDim.x) update(args, {x, y}, false, row);
  }
}

// Blocks take tasks in order, and wait for those of earlier stages, which are all under way. So the
// stages need no launches of their own, which would slow every map that the tiles finish.
template <bool IsSmall>
__global__ __launch_bounds__(1024) void transform(const __grid_constant__ Arguments args) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  if (__ldcg(&args.progress->has_given_up) == 0) return;
  extern __shared__ int2 shared_row[];
  __shared__ unsigned task;
  constexpr unsigned last_stage = 3;
  const unsigned tasks = last_stage * gridDim.x + divide_up(args.size.height, args.rows_per_task);
  for (;;) {
    if (threadIdx.x == 0) {
      task = atomicAdd(&args.progress->next_task, 1);
      const volatile std::uint32_t& done = args.progress->tasks_done;
      while (task < tasks && done < min(task / gridDim.x, last_stage) * gridDim.x) __nanosleep(200);
      __threadfence();
    }
    __syncthreads();
    if (task >= tasks) return;
    const unsigned stage = min(task / gridDim.x, last_stage);
    const unsigned part = task - stage * gridDim.x;
    if (stage == 0) clear(args, part);
    if (stage == 1) mark(args, part);
    if (stage == 2) link_bands(args, part);
    if (stage == last_stage) {
      using Row = BlockRow<IsSmall>;
      std::byte* memory = IsSmall ? reinterpret_cast<std::byte*>(shared_row)
                                  : args.large_rows + blockIdx.x * Row::bytes(args.size.width);
      label_rows(args, part, Row(memory, args.size.width));
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(&args.progress->tasks_done, 1);
    }
  }
}

bool has_small_sides(Size size) {
  return std::max(size.width, size.height) <= small_side_limit;
}

int room_for_row() {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, transform<true>), "cudaFuncGetAttributes");
  return assay::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
         static_cast<int>(attributes.sharedSizeBytes);
}

}  // namespace

bool CudaRows::lacks_shared_memory(Size size) {
  return has_small_sides(size) && BlockRow<true>::bytes(size.width) > std::size_t(room_for_row());
}

CudaRows::CudaRows(Size size, cudaStream_t stream)
    : size_(size),
      stream_(stream),
      threads_(std::bit_floor<unsigned>(std::clamp(size.width / 16, 64, 1024))),
      shared_bytes_(BlockRow<true>::bytes(size.width)),
      masks_(std::size_t(size.width) * divide_up(size.height, band_height)),
      neighbours_(2 * masks_.size()) {
  may_start_early_ = assay::can_launch_early(transform<true>);
  const bool is_small = has_small_sides(size) && !lacks_shared_memory(size);
  if (!is_small) shared_bytes_ = 0;
  check_cuda(cudaFuncSetAttribute(transform<true>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  room_for_row()),
             "cudaFuncSetAttribute");
  int blocks_each = 0;
  check_cuda(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(
          &blocks_each, is_small ? transform<true> : transform<false>, threads_, shared_bytes_),
      "finding the occupancy");
  const int resident = blocks_each * assay::device_attribute(cudaDevAttrMultiProcessorCount);
  // Large rows take global memory for each block, and so have few.
  rows_per_task_ = is_small ? std::min(divide_up(size.height, resident), most_rows_per_task)
                            : most_rows_per_task;
  blocks_ = std::min(resident, divide_up(size.height, rows_per_task_));
  if (!is_small)
    large_rows_ = assay::DeviceBuffer<std::byte>(blocks_ * BlockRow<false>::bytes(size.width));
}

float CudaRows::microseconds() const {
  // The largest block is alone on its multiprocessor, which then idles at every barrier.
  const float per_row = (15 + 2.5F * size_.width / threads_) * (threads_ == 1024 ? 1.5F : 1);
  return 25 + per_row * divide_up(size_.height, blocks_) + size_.height / 512.0F;
}

void CudaRows::label(std::span<const Point> sites, Progress* progress,
                     std::span<Label> labels) const {
  const Arguments args{size_,        rows_per_task_, sites.data(),       sites.size(),
                       progress,     masks_.data(),  neighbours_.data(), large_rows_.data(),
                       labels.data()};
  // From Hopper on, it is launched while the tiles still run.
  assay::KernelLaunch{blocks_, threads_, stream_, may_start_early_, shared_bytes_}(
      shared_bytes_ == 0 ? transform<false> : transform<true>, args);
}

}  // namespace voronoi

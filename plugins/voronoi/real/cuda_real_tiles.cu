#include "real/cuda_real_tiles.hpp"

#include "real/search.hpp"
#include "real/team_search.cuh"
#include "real/warp_real_tile.cuh"
#include "tile.hpp"

#include <assay/support/launch.cuh>

namespace voronoi {
namespace {

constexpr int side = RealTile::side;
constexpr int strips_per_tile = 8;  // Of 8 x 4 pixels, one for each lane.
constexpr int warps_per_block = 4;
constexpr int block_threads = 32 * warps_per_block;

struct Arguments {
  Tree tree;
  Surface surface;
  const Vector* sites;
  std::uint32_t* crowded;
  Label* champions;
  Label* labels;

  __host__ __device__ std::size_t tile_count() const {
    return tiles_of(surface.size, side).pixels();
  }
  __device__ Point tile_origin(std::uint32_t tile) const {
    const std::uint32_t per_row = divide_up(surface.size.width, side);
    return {static_cast<int>(tile % per_row * side), static_cast<int>(tile / per_row * side)};
  }
  __device__ std::size_t strip_count() const { return std::size_t{crowded[0]} * strips_per_tile; }
  __device__ Point strip_origin(std::size_t strip) const {
    const Point tile = tile_origin(crowded[1 + strip / strips_per_tile]);
    const int part = strip % strips_per_tile;
    return {tile.x + part % 2 * 8, tile.y + part / 2 * 4};
  }
  __device__ Point strip_centre(Point origin) const {
    return on_map({origin.x + 4, origin.y + 2}, surface.size);
  }
  // Eight lanes call this.
  __device__ void find_champion(std::size_t index, Point pixel) const {
    __shared__ TeamStack stacks[block_threads / fan];
    const Label found = find_near_site(tree, surface.at(pixel), stacks[threadIdx.x / fan]);
    if (lane() % fan == 0) champions[index] = found;
  }
};

__global__ void find_tile_champions(const __grid_constant__ Arguments args) {
  if (assay::thread_index() == 0) args.crowded[0] = 0;
  const std::size_t tile = assay::thread_index() / fan;
  if (tile < args.tile_count())
    args.find_champion(tile, RealTile::centre(args.tile_origin(tile), args.surface.size));
}

__global__ __launch_bounds__(block_threads) void label_real_tiles(
    const __grid_constant__ Arguments args) {
  __shared__ RealTile::Lists lists[warps_per_block];
  const std::size_t index = assay::thread_index() / 32;
  if (index >= args.tile_count()) return;
  RealTile tile(args.tree, args.surface, args.tile_origin(index), lists[threadIdx.x / 32]);
  if (!tile.label(args.sites[args.champions[index]], args.labels) && lane() == 0)
    args.crowded[1 + atomicAdd(args.crowded, 1)] = index;
}

__global__ void find_strip_champions(const __grid_constant__ Arguments args) {
  for (std::size_t strip = assay::thread_index() / fan; strip < args.strip_count();
       strip += gridDim.x * block_threads / fan) {
    args.find_champion(strip, args.strip_centre(args.strip_origin(strip)));
  }
}

__global__ __launch_bounds__(block_threads) void label_strips(
    const __grid_constant__ Arguments args) {
  __shared__ Candidates<1024> lists[warps_per_block];
  auto& candidates = lists[threadIdx.x / 32];
  const Surface& surface = args.surface;
  for (std::size_t strip = assay::thread_index() / 32; strip < args.strip_count();
       strip += gridDim.x * warps_per_block) {
    const Point origin = args.strip_origin(strip);
    if (!surface.size.holds(origin)) continue;
    const Point pixel{origin.x + lane() % 8, origin.y + lane() / 8};
    const Vector centre = surface.at(args.strip_centre(origin));
    const double reach = length(surface.at(on_map(pixel, surface.size)) - centre);
    const Arena arena =
        Arena::of(centre, warp_max(__double2float_ru(reach)), args.sites[args.champions[strip]]);
    const int count = candidates.gather(args.tree, arena);
    if (!surface.size.holds(pixel)) continue;
    args.labels[surface.size.offset(pixel)] =
        count > 0 ? candidates.nearest(args.tree, count, surface, pixel)
                  : TreeSearch{args.tree, surface}(pixel);
  }
}

}  // namespace

CudaRealTiles::CudaRealTiles(const Surface& surface, std::size_t sites, cudaStream_t stream)
    : surface_(surface),
      stream_(stream),
      tree_(sites, stream),
      multiprocessors_(assay::device_attribute(cudaDevAttrMultiProcessorCount)),
      crowded_(tiles_of(surface.size, side).pixels() + 1),
      champions_(crowded_.size() * strips_per_tile) {}

void CudaRealTiles::bin(std::span<const Vector> sites) {
  sites_ = sites.data();
  tree_.build(sites);
}

void CudaRealTiles::label(std::span<Label> labels) const {
  const Arguments args{tree_.view(),    surface_,          sites_,
                       crowded_.data(), champions_.data(), labels.data()};
  const auto launch = [&](auto kernel, std::size_t threads) {
    assay::launch_threads(kernel, threads, block_threads, stream_, args);
  };
  launch(find_tile_champions, args.tile_count() * fan);
  launch(label_real_tiles, args.tile_count() * 32);
  // Only the device knows how many strips there are.
  const std::size_t threads = std::min<std::size_t>(args.tile_count() * strips_per_tile * 32,
                                                    multiprocessors_ * 32 * block_threads);
  launch(find_strip_champions, threads);
  launch(label_strips, threads);
}

}  // namespace voronoi

// Adds two variants to voronoi. Its inputs, verification and experiments are that plugin's.
#include <assay/plugin.hpp>
#include <assay/support/host_device.hpp>

#ifdef __CUDACC__
#include <assay/support/launch.cuh>
#endif

namespace {

struct Nearest {
  std::int64_t distance = INT64_MAX;  // Squared.
  std::uint32_t label = 0;

  // Sites must come in order, so that a tie goes to the first.
  ASSAY_HOST_DEVICE void offer(std::int64_t dx, std::int64_t dy, std::size_t site) {
    if (dx * dx + dy * dy < distance) *this = {dx * dx + dy * dy, static_cast<std::uint32_t>(site)};
  }
};

struct SiteBySite {
  void run(assay::Case& c) {
    const auto xy = c.input<std::int32_t>("site_positions");
    const auto labels = c.output<std::uint32_t>("labels");
    const std::int64_t width = c.integer("width");
    for (std::int64_t y = 0; y < c.integer("height"); ++y) {
      row.assign(width, {});
      for (std::size_t site = 0; site < xy.size() / 2; ++site) {
        for (std::int64_t x = 0; x < width; ++x)
          row[x].offer(xy[2 * site] - x, xy[2 * site + 1] - y, site);
      }
      for (std::int64_t x = 0; x < width; ++x) labels[y * width + x] = row[x].label;
    }
  }

  std::vector<Nearest> row;
};

#ifdef __CUDACC__
// A thread per pixel. Its block brings the sites into shared memory, a batch at a time.
__global__ void label_pixels(const int2* sites, std::size_t site_count, std::uint32_t* labels,
                             std::size_t pixels, std::int64_t width) {
  __shared__ int2 batch[1024];
  const std::size_t pixel = assay::thread_index();
  const std::int64_t x = pixel % width;
  const std::int64_t y = pixel / width;
  Nearest nearest;
  for (std::size_t first = 0; first < site_count; first += blockDim.x) {
    const unsigned count = min(std::size_t{blockDim.x}, site_count - first);
    if (threadIdx.x < count) batch[threadIdx.x] = sites[first + threadIdx.x];
    __syncthreads();
    for (unsigned i = 0; i < count; ++i) nearest.offer(batch[i].x - x, batch[i].y - y, first + i);
    __syncthreads();
  }
  if (pixel < pixels) labels[pixel] = nearest.label;
}

struct Batches {
  void run(assay::Case& c) {
    const auto xy = c.input<std::int32_t>("site_positions");
    const auto labels = c.output<std::uint32_t>("labels");
    assay::launch_threads(label_pixels, labels.size(), c.integer("batch"), c.stream(),
                          reinterpret_cast<const int2*>(xy.data()), xy.size() / 2, labels.data(),
                          labels.size(), c.integer("width"));
  }
};
#endif

}  // namespace

ASSAY_PLUGIN(plugin) {
  plugin.extends("voronoi");
  plugin.integer("batch", "Sites in shared memory, and threads in a block", 256)
      .range(1, 1024)
      .per_variant();
  plugin.check("width: 33, sites: 100, batch: [1, 33, 1024]");
  plugin.variant<SiteBySite>("cpu.mine", "Each site sweeps a row").uses({});
#ifdef __CUDACC__
  plugin.variant<Batches>("cuda.mine", "Sites in shared memory").uses({"batch"});
#endif
}

// xgrid: exchange grids and conservative remapping. docs/xgrid.md describes it.
#include "remap/cpu_remapper.hpp"
#include "search/all_pairs.hpp"
#include "search/cpu_indexed.hpp"
#include "workload.hpp"

#ifdef ASSAY_WITH_CUDA
#include "remap/cuda_remapper.hpp"
#include "search/cuda_indexed.hpp"
#include "search/cuda_upbound.hpp"
#endif

#include <assay/plugin.hpp>

namespace xgrid {
namespace {

using assay::Case;

template <class Search, class Remapper>
class Variant {
 public:
  void setup(Case& c) {
    const Job& job = job_of(c);
    if constexpr (is_serial) {
      if (job.generates) search_.emplace(grids_of(c));
    } else {
      if (job.generates) search_.emplace(grids_of(c), executor(c));
    }
    if (job.remaps) remapper_.emplace(weights_of(c), executor(c));
    if (!job.generates) remapper_->prepare();
  }

  void run(Case& c) {
    const Job& job = job_of(c);
    if (job.generates && job.is_first_chunk) generate(c);
    if (!job.remaps) return;
    c.phase("remap");
    remapper_->apply(slices_of(c));
  }

 private:
  static constexpr bool is_serial = std::is_same_v<Search, AllPairsSearch>;

  // A number of threads, or a stream.
  static auto executor(const Case& c) {
    if constexpr (std::is_same_v<Remapper, CpuRemapper>) {
      return is_serial ? 1 : static_cast<int>(c.integer("nthreads"));
    } else {
      return c.stream();
    }
  }

  void generate(Case& c) {
    const OverlapRoom room = overlap_room_of(c);
    const std::size_t found = search_->run(room, [&](const char* phase) { c.phase(phase); });
    if (found != room.size) throw assay::Wrong("it found ", found, " overlaps of ", room.size);
    if (!remapper_) return;
    c.phase("transpose");
    remapper_->prepare();
  }

  std::optional<Search> search_;
  std::optional<Remapper> remapper_;
};

}  // namespace
}  // namespace xgrid

ASSAY_PLUGIN(plugin) {
  using namespace xgrid;
  plugin.workload<Workload>("xgrid", "Exchange grids and conservative remapping, as in fregrid");
  declare_parameters(plugin);

  plugin.metric("overlaps", "Cells of the exchange grid");
  plugin.metric("weights_read", "1 if they came from remap_file");
  plugin.metric("closure", "The largest share of a target cell that its overlaps miss");
  plugin.metric("lost_area", "The share of the sphere that they miss, if both grids cover it");
  plugin.metric("field_error", "RMS error of the first test field at the target's centres");

  plugin.output("source_cell", "For each overlap; cells count from 0, by tile, row and column");
  plugin.output("target_cell", "Likewise");
  plugin.output("area", "Of each overlap, in m^2");
  plugin.output("distance", "For order 2, east and north of the source's centroid, in radians");
  plugin.output("fields", "A row for each slice; NaN is missing");
  plugin.output("remapped", "The same on the target");

  plugin.check("cube: [1, 3], nlon: 7, nlat: 5, operation: [generate, both], nthreads: 3");
  plugin.check("cube: 4, operation: [apply, both], interp_method: conserve_order2, slices: 5");
  plugin.check("cube: 3, output_cube: 2, great_circle_algorithm: [false, true]");
  plugin.check("cube: 5, nlon: 1, nlat: 3, lonBegin: -10, lonEnd: 10, latBegin: 60");

  plugin.variant<Variant<AllPairsSearch, CpuRemapper>>("cpu.serial", "All pairs of bounding boxes")
      .ignores({"nthreads"});
  plugin
      .variant<Variant<CpuIndexedSearch, CpuRemapper>>("cpu.indexed",
                                                       "Index arithmetic or a quadtree, in threads")
      .preferred();
#ifdef ASSAY_WITH_CUDA
  plugin
      .variant<Variant<UpperBoundSearch, CudaRemapper>>("cuda.upbound",
                                                        "fregrid_gpu's two passes over all pairs")
      .ignores({"nthreads"});
  plugin
      .variant<Variant<CudaIndexedSearch, CudaRemapper>>(
          "cuda.indexed", "Index arithmetic or a quadtree, then a thread for each candidate")
      .ignores({"nthreads"})
      .preferred();
#endif
}

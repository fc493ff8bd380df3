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

constexpr std::int64_t max_cube = 16'384;
constexpr std::int64_t max_side = 1 << 24;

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
    if (job.generates) return;
    remapper_.emplace(weights_of(c), executor(c));
    remapper_->prepare();
  }

  void run(Case& c) {
    const Job& job = job_of(c);
    if (job.generates && job.is_first_chunk) generate(c);
    if (!remapper_) return;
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
    set_overlap_count(c, found);
    if (!job_of(c).remaps || found > room.size) return;
    c.phase("transpose");
    if (!remapper_) {  // The grids stay, and so does the count.
      Weights weights = weights_of(c);
      weights.overlaps = weights.overlaps.first(found);
      remapper_.emplace(weights, executor(c));
    }
    remapper_->prepare();
  }

  std::optional<Search> search_;
  std::optional<Remapper> remapper_;
};

void declare_grids(assay::Plugin& plugin) {
  plugin
      .text("input_grid", "The source grid, as a CF, SCRIP or UGRID file; input_file's by default")
      .input_path();
  plugin.text("input_mosaic", "The source grid, as a mosaic").input_path().instead_of("cube");
  plugin
      .integer(
          "cube",
          "The source is a cubed sphere with this many cells along an edge; 48 if there is no data")
      .range(1, max_cube);
  plugin
      .real("shift_fac", "As in make_hgrid: 0 leaves cubes unshifted, instead of 10 degrees west",
            18.0)
      .at_least(0);
  plugin.real("stretch_factor", "Makes tile 6 of the source cube this much finer").range(0.01, 100);
  plugin.real("target_lon", "Where a stretched cube's tile 6 is centred").range(-360, 360);
  plugin.real("target_lat", "Likewise").range(-90, 90);
  plugin.text("write_mosaic", "Writes the source cube as this mosaic, with its tiles")
      .output_path()
      .stem(".nc");
  plugin.integer("nlon", "Columns of a lat-lon target; 4 times `cube` by default")
      .range(1, max_side);
  plugin.integer("nlat", "Its rows; twice `cube` by default").range(1, max_side);
  plugin.real("lonBegin", "Its west side", 0.0).range(-720, 720);
  plugin.real("lonEnd", "Its east side", 360.0).range(-720, 720);
  plugin.real("latBegin", "Its south side", -90.0).range(-180, 90);
  plugin.real("latEnd", "Its north side", 90.0).range(-90, 180);
  plugin.text("output_grid", "The target grid instead, as a CF, SCRIP or UGRID file").input_path();
  plugin.text("output_mosaic", "Or as a mosaic").input_path().instead_of("output_cube");
  plugin.integer("output_cube", "The target is a cubed sphere of this size").range(1, max_cube);
  plugin.text("edges", "How corners are joined; by default, as suits the grids")
      .choices({"straight", "great_circles", "mixed"});
  plugin.boolean("great_circle_algorithm", "Edges are great circles, whatever the tile files say");
}

void declare_work(assay::Plugin& plugin) {
  plugin.text("operation", "What is timed: generating weights, applying them, or both", "auto")
      .choices({"auto", "generate", "apply", "both"});
  plugin.text("interp_method", "bilinear is not supported", "conserve_order1")
      .choices({"conserve_order1", "conserve_order2", "conserve_order2_monotonic", "bilinear"});
  plugin
      .real("sliver_threshold", "Drops overlaps up to this share of the smaller cell; 0 keeps all",
            1e-6)
      .range(0, 0.01);
  plugin.text("remap_file", "The weights: read if there is data and it exists, otherwise written")
      .output_path()
      .stem(".nc")
      .shared();
  plugin.text("esmf_file", "Writes the weights in ESMF's layout, for xESMF and NCO").output_path();
  plugin.real("min_coverage", "A target cell is missing if values cover less of it than this", 0.0)
      .range(0, 1);
  plugin.boolean("check_conserve",
                 "Reports closure and integrals; fails if global grids lose area");
  plugin.integer("slices", "Horizontal slices remapped at a time; of test fields, 4 by default")
      .range(1, 1 << 20);
  plugin.threads("nthreads");
}

void declare_data(assay::Plugin& plugin) {
  plugin.text("input_dir", "The folder of input_file").input_path().folder();
  plugin.text("input_file", "The data; on a mosaic, without .tileN.nc").input_name().stem(".nc");
  plugin.list("scalar_field", "The fields to remap; all by default");
  plugin.text("output_dir", "The folder of output_file").output_path().folder();
  plugin.text("output_file", "The remapped data; in a tool, input_file by default")
      .output_name()
      .stem(".nc");
  plugin.text("weight_field", "A field that multiplies the weight of each source cell");
  plugin.text("weight_file", "Its file, if not the data's, without .tileN.nc")
      .input_path()
      .stem(".nc");
  plugin.text("associated_file_dir", "The folder of associated_files, if not input_dir")
      .input_path();
  plugin.integer("KlevelBegin", "The first level, from 1").at_least(1).needs({"input_file"});
  plugin.integer("KlevelEnd", "The last level").at_least(1).needs({"input_file"});
  plugin.integer("LstepBegin", "The first time step, from 1").at_least(1).needs({"input_file"});
  plugin.integer("LstepEnd", "The last time step").at_least(1).needs({"input_file"});
  plugin.boolean("target_grid",
                 "Multiplies a mean by the share of its cell that the source covers");
  plugin.boolean("standard_dimension", "Names the horizontal axes lon and lat");
  plugin.text("format", "Of the files written; the data's by default")
      .choices({"netcdf4", "netcdf4_classic", "64bit_offset", "classic"});
  plugin.integer("deflation", "Compression of netCDF-4 files; -1 for the data's", -1).range(-1, 9);
  plugin.integer("shuffle", "1 or 0 for the shuffle filter; -1 for the data's", -1).range(-1, 1);
}

void declare_unsupported(assay::Plugin& plugin) {
  plugin.integer("maxxgrid", "Has no effect: there is no cap on the overlaps");
  plugin.boolean("debug", "Has no effect: the phases' times are always given");
  plugin.boolean("center_y", "Has no effect: latitudes are always the cells' centres");
  plugin.integer("finer_step", "Has no effect: it is for bilinear interpolation");
  plugin.boolean("fill_missing", "Has no effect: it is for bilinear interpolation");
  plugin.text("grid_type", "Has no effect: it is for vectors");
  plugin.boolean("symmetry", "Has no effect: it is for vectors");
  plugin.real("stop_crit", "Has no effect: it is for extrapolation");
  plugin.list("u_field", "Not supported: vectors");
  plugin.list("v_field", "Not supported: vectors");
  plugin.boolean("extrapolate", "Not supported");
  plugin.text("dst_vgrid", "Not supported: vertical interpolation");
}

}  // namespace
}  // namespace xgrid

ASSAY_PLUGIN(plugin) {
  using namespace xgrid;
  plugin.workload<Workload>("xgrid", "Conservative remapping between grids on the sphere");
  declare_grids(plugin);
  declare_work(plugin);
  declare_data(plugin);
  declare_unsupported(plugin);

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

  plugin.showcase("nlon: 36, nlat: 18, operation: both");

  plugin.check("cube: [1, 3], nlon: 7, nlat: 5, operation: [generate, both], nthreads: 3");
  plugin.check("cube: 4, operation: [apply, both], interp_method: conserve_order2, slices: 5");
  plugin.check("cube: 3, nlon: 5, nlat: 4, latEnd: 70, operation: both, target_grid: true");
  plugin.check("cube: 3, output_cube: 2, great_circle_algorithm: [false, true]");
  plugin.check("cube: 5, nlon: 7, nlat: 6, edges: mixed, operation: both, min_coverage: 0.7");
  plugin.check("cube: 20, nlon: 2, nlat: 1, operation: apply, min_coverage: [0, 0.7]");
  plugin.check("cube: 5, nlon: 1, nlat: 3, lonBegin: -10, lonEnd: 10, latBegin: 60");

  plugin.variant<Variant<AllPairsSearch, CpuRemapper>>("cpu.serial", "All pairs of bounding boxes");
  plugin
      .variant<Variant<CpuIndexedSearch, CpuRemapper>>("cpu.indexed",
                                                       "Index arithmetic or a tree, in threads")
      .uses({"nthreads"})
      .preferred();
#ifdef ASSAY_WITH_CUDA
  plugin.variant<Variant<UpperBoundSearch, CudaRemapper>>(
      "cuda.upbound", "fregrid_gpu's two passes over all pairs");
  plugin
      .variant<Variant<CudaIndexedSearch, CudaRemapper>>(
          "cuda.indexed", "Index arithmetic or a tree, then a thread for each candidate")
      .preferred();
#endif
}

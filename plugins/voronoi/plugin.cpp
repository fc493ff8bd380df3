// voronoi: exact discrete Voronoi maps. docs/voronoi.md describes the problem and the variants.
#include "arrays.hpp"
#include "brute/brute.hpp"
#include "grid/cpu_grid.hpp"
#include "real/cpu_real_tiles.hpp"
#include "sites/generate.hpp"
#include "sites/placement.hpp"
#include "tiles/cpu_tiles.hpp"
#include "workload.hpp"

#ifdef ASSAY_WITH_CUDA
#include "grid/cuda_grid.hpp"
#include "real/cuda_real_tiles.hpp"
#include "tiles/cuda_tiles.hpp"
#endif

#include <assay/plugin.hpp>

#include <functional>
#include <memory>

namespace voronoi {
namespace {

using assay::Case;

struct CpuBrute {
  static void run(Case& c) {
    has_real_points(c) ? solve_real_brute(surface_of(c), site_vectors.of(c), labels_of(c))
                       : solve_brute(size_of(c), site_positions.of(c), labels_of(c));
  }
};

// The solvers that bin the sites first.
class Binning {
 public:
  void run(Case& c) { run_(c); }

 protected:
  template <class Solver, class Sites, class... Arguments>
  void use(Sites sites, Arguments... arguments) {
    run_ = [sites, solver = std::make_shared<Solver>(arguments...)](Case& c) {
      c.phase("binning");
      solver->bin(sites.of(c));
      c.phase("labelling");
      solver->label(labels_of(c));
    };
  }
  template <class Solver, class... Arguments>
  void use_on_pixels(const Case& c, Arguments... arguments) {
    use<Solver>(site_positions, size_of(c), site_positions.of(c).size(), arguments...);
  }

 private:
  std::function<void(Case&)> run_;
};

struct CpuGridVariant : Binning {
  void setup(Case& c) { use_on_pixels<CpuGrid>(c, static_cast<std::int32_t>(c.integer("bins"))); }
};

struct CpuTilesVariant : Binning {
  void setup(Case& c) {
    const auto threads = static_cast<int>(c.integer("threads"));
    has_real_points(c) ? use<CpuRealTiles>(site_vectors, surface_of(c), threads)
                       : use_on_pixels<CpuTiles>(c, threads);
  }
};

#ifdef ASSAY_WITH_CUDA
struct CudaBrute {
  static void run(Case& c) {
    has_real_points(c)
        ? solve_real_brute_cuda(surface_of(c), site_vectors.of(c), labels_of(c), c.stream())
        : solve_brute_cuda(size_of(c), site_positions.of(c), labels_of(c), c.stream());
  }
};

struct CudaGridVariant : Binning {
  void setup(Case& c) {
    use_on_pixels<CudaGrid>(c, static_cast<std::int32_t>(c.integer("bins")), c.stream());
  }
};

struct CudaTilesVariant : Binning {
  void setup(Case& c) {
    if (has_real_points(c)) {
      use<CudaRealTiles>(site_vectors, surface_of(c), site_vectors.of(c).size(), c.stream());
    } else {
      const bool may_lie_outside = c.has("sites_file") && c.text("coordinates") == "pixels";
      use_on_pixels<CudaTiles>(c, may_lie_outside, c.stream());
      if (CudaRows::lacks_shared_memory(size_of(c)))
        c.remark("a row does not fit in this GPU's shared memory, so crowded sites are slower");
    }
  }
};
#endif

void declare_parameters(assay::Plugin& plugin) {
  plugin.integer("width", "In pixels", 1024).range(1, max_coordinate);
  plugin.integer("height", "In pixels; the width if not given").range(1, max_coordinate);
  plugin.integer("sites", "How many to generate", 1000).range(1, max_sites);
  plugin.text("distribution", "Of generated sites", "uniform")
      .choices(distribution_names())
      .needs({"sites"});
  plugin.text("sites_file", "CSV with x and y, or longitude and latitude")
      .input_path()
      .instead_of("sites");
  plugin.text("x_column", "Header of the file's x, if it is not a usual one").needs({"sites_file"});
  plugin.text("y_column", "Likewise for y").needs({"sites_file"});
  plugin.text("coordinates", "Of the file's points: earth for longitude and latitude, else plane")
      .choices(placement_names())
      .needs({"sites_file"});
  plugin.integer("bins", "Grid bins along each side; 0 for about two sites a bin", 0)
      .range(0, 1 << 14);
  plugin.threads();
  plugin.text("image", "PNG file to write").output_path();
  plugin.boolean("dots", "Mark the sites in the image").needs({"image"});
  plugin.boolean("borders", "Outline the cells in the image").needs({"image"});
}

}  // namespace
}  // namespace voronoi

ASSAY_PLUGIN(plugin) {
  using namespace voronoi;
  plugin.workload<Workload>("voronoi", "Exact maps of each pixel's nearest site");
  declare_parameters(plugin);
  plugin.metric("image_s", "Time to draw and write the image", "s");
  plugin.metric("sites_without_pixels", "Sites that no pixel is labelled with");
  plugin.output("labels", "height x width: the index of the nearest site, the lowest on a tie");
  plugin.output("site_positions", "sites x 2: whole-pixel x and y, in input order");
  plugin.output("pixel_x", "On earth or plane: the centre of each column, in the file's units");
  plugin.output("pixel_y", "Likewise of each row");
  plugin.showcase("sites: 80");
  plugin.check("width: [1, 67], height: [1, 33], sites: [1, 300]");
  plugin.check("width: 257, height: 129, sites: [2, 33], bins: 1, threads: 3");
  plugin.check("width: 70, sites: [2000, 9000], distribution: [clustered, line, ring, corner]");

  plugin.variant<CpuBrute>("cpu.brute", "Every pixel tries every site, on one thread");
  plugin.variant<CpuGridVariant>("cpu.grid", "Every pixel searches rings of bins, on one thread")
      .uses({"bins"});
  plugin.variant<CpuTilesVariant>("cpu.tiles", "Tiles cull their candidates; SIMD and threads")
      .uses({"threads"})
      .preferred();
#ifdef ASSAY_WITH_CUDA
  plugin.variant<CudaBrute>("cuda.brute", "A thread per pixel tries every site");
  plugin
      .variant<CudaGridVariant>("cuda.grid",
                                "Thrust bins the sites; a thread per pixel searches rings")
      .uses({"bins"});
  plugin.variant<CudaTilesVariant>("cuda.tiles", "A warp per tile culls its candidates")
      .preferred();
#endif
}

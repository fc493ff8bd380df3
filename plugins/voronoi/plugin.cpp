// voronoi: exact discrete Voronoi maps. docs/voronoi.md describes the problem and the variants.
#include "brute/brute.hpp"
#include "check/check.hpp"
#include "grid/cpu_grid.hpp"
#include "image/picture.hpp"
#include "sites/generate.hpp"
#include "sites/point_file.hpp"
#include "tiles/cpu_tiles.hpp"

#ifdef ASSAY_WITH_CUDA
#include "grid/cuda_grid.hpp"
#include "tiles/cuda_tiles.hpp"
#endif

#include <assay/plugin.hpp>
#include <assay/support/stopwatch.hpp>

#include <optional>

namespace voronoi {
namespace {

using assay::Case;

constexpr std::int64_t max_sites = std::int64_t{1} << 30;

Size size_of(const Case& c) {
  return {static_cast<std::int32_t>(c.integer("width")),
          static_cast<std::int32_t>(c.integer("height"))};
}

std::span<const Point> sites_of(const Case& c) {
  const auto coordinates = c.input<std::int32_t>("site_positions");
  return {reinterpret_cast<const Point*>(coordinates.data()), coordinates.size() / 2};
}

std::span<Point> make_sites(Case& c, std::size_t count) {
  return {reinterpret_cast<Point*>(c.make_input<std::int32_t>("site_positions", {count, 2}).data()),
          count};
}

std::span<Label> labels_of(const Case& c) {
  return c.output<Label>("labels");
}

class Workload {
 public:
  static void resolve(Case& c) {
    if (!c.has("height")) c.set("height", c.integer("width"));
    if (c.has("sites_file")) c.set("distribution", "file");
  }

  static void setup(Case& c) {
    const Size size = size_of(c);
    c.has("sites_file") ? load_sites(c) : redraw(c);
    const auto labels = c.make_output<Label>("labels", {size.height, size.width}, ASSAY_RUN_ONLY);
    c.declare({.items = static_cast<double>(labels.size()),
               .bytes = static_cast<double>(labels.size_bytes() + sites_of(c).size_bytes())});
  }

  static void redraw(Case& c) {
    if (c.has("sites_file")) return;
    generate_sites(c.text("distribution"), size_of(c), c.seed(), make_sites(c, c.integer("sites")));
  }

  static void verify(Case& c) {
    const std::string fault = check_labels(size_of(c), sites_of(c), labels_of(c));
    if (!fault.empty()) throw assay::Wrong(fault);
  }

  static void write_files(Case& c) {
    if (!c.has("image")) return;
    const assay::Stopwatch watch;
    write_picture(c.text("image"), size_of(c), sites_of(c), labels_of(c),
                  {c.boolean("dots"), c.boolean("borders")});
    c.report("image_s", watch.seconds());
  }

 private:
  static void load_sites(Case& c) {
    if (c.has("x_column") != c.has("y_column"))
      throw assay::Error("give both x_column and y_column, or neither");
    const ColumnNames names =
        c.has("x_column") ? ColumnNames{c.text("x_column"), c.text("y_column")} : ColumnNames{};
    const Placement placement = c.text("coordinates") == "fit" ? Placement::fit : Placement::pixels;
    const std::vector<Point> sites = read_sites(c.text("sites_file"), names, placement, size_of(c));
    if (std::ssize(sites) > max_sites) throw assay::Skipped("more than 2^30 sites");
    c.set("sites", sites.size());
    std::copy(sites.begin(), sites.end(), make_sites(c, sites.size()).begin());
  }
};

struct CpuBrute {
  static void run(Case& c) { solve_brute(size_of(c), sites_of(c), labels_of(c)); }
};

// The solvers that bin the sites first. Each is constructed from the map's size, the number of
// sites, and what follows here.
template <class Solver>
class Binning {
 public:
  void run(Case& c) {
    c.phase("binning");
    solver_->bin(sites_of(c));
    c.phase("labelling");
    solver_->label(labels_of(c));
  }

 protected:
  template <class... Arguments>
  void make(const Case& c, Arguments... arguments) {
    solver_.emplace(size_of(c), sites_of(c).size(), arguments...);
  }

 private:
  std::optional<Solver> solver_;
};

struct CpuGridVariant : Binning<CpuGrid> {
  void setup(Case& c) { make(c, static_cast<std::int32_t>(c.integer("bins"))); }
};

struct CpuTilesVariant : Binning<CpuTiles> {
  void setup(Case& c) { make(c, static_cast<int>(c.integer("threads"))); }
};

#ifdef ASSAY_WITH_CUDA
struct CudaBrute {
  static void run(Case& c) { solve_brute_cuda(size_of(c), sites_of(c), labels_of(c), c.stream()); }
};

struct CudaGridVariant : Binning<CudaGrid> {
  void setup(Case& c) { make(c, static_cast<std::int32_t>(c.integer("bins")), c.stream()); }
};

struct CudaTilesVariant : Binning<CudaTiles> {
  void setup(Case& c) { make(c, c.stream()); }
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
  plugin
      .text("coordinates", "Fit the file's points to the map with y up, or take them as pixels",
            "fit")
      .choices({"fit", "pixels"})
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
  plugin.output("labels", "height x width: the index of the nearest site, the lowest on a tie");
  plugin.output("site_positions", "sites x 2: whole-pixel x and y, in input order");
  plugin.check("width: [1, 67], height: [1, 33], sites: [1, 300]");
  plugin.check("width: 257, height: 129, sites: [2, 33], bins: 1, threads: 3");
  plugin.check("width: 70, sites: 2000, distribution: [clustered, line, ring, corner]");

  plugin.variant<CpuBrute>("cpu.brute", "Every pixel tries every site, on one thread")
      .ignores({"bins", "threads"});
  plugin.variant<CpuGridVariant>("cpu.grid", "Every pixel searches rings of bins, on one thread")
      .ignores({"threads"});
  plugin.variant<CpuTilesVariant>("cpu.tiles", "Tiles cull their candidates; SIMD and threads")
      .ignores({"bins"})
      .preferred();
#ifdef ASSAY_WITH_CUDA
  plugin.variant<CudaBrute>("cuda.brute", "A thread per pixel tries every site")
      .ignores({"bins", "threads"});
  plugin
      .variant<CudaGridVariant>("cuda.grid",
                                "Thrust bins the sites; a thread per pixel searches rings")
      .ignores({"threads"});
  plugin.variant<CudaTilesVariant>("cuda.tiles", "A warp per tile culls its candidates")
      .ignores({"bins", "threads"})
      .preferred();
#endif
}

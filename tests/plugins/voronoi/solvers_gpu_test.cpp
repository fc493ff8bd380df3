#include "brute/brute.hpp"
#include "grid/cuda_grid.hpp"
#include "real/cpu_real_tiles.hpp"
#include "real_checks.hpp"
#include "support/gpu.hpp"
#include "support/sandbox.hpp"
#include "tiles/cuda_tiles.hpp"

using namespace voronoi;

namespace {

template <class Solve>
Solver on_gpu(Solve solve) {
  return [=](Size size, const Points& sites) {
    const auto device_sites = to_device(sites);
    const auto labels = to_device(Labels(size.pixels(), ~0U));
    solve(size, device_sites.span(), labels.span(), nullptr);
    return to_host(labels);
  };
}

template <class Solve>
RealSolver on_real_gpu(Solve solve) {
  return [=](const RealMap& map) {
    const auto columns = to_device(map.columns);
    const auto rows = to_device(map.rows);
    const auto sites = to_device(map.sites);
    const Surface surface{map.surface().size, columns.data(), rows.data()};
    const auto labels = to_device(Labels(surface.size.pixels(), ~0U));
    solve(surface, sites.span(), labels.span(), nullptr);
    return to_host(labels);
  };
}

template <class Binned, class... Settings>
Solver binned(Settings... settings) {
  return on_gpu(
      [=](Size size, std::span<const Point> sites, std::span<Label> labels, cudaStream_t stream) {
        Binned solver(size, sites.size(), settings..., stream);
        solver.bin(sites);
        solver.label(labels);
        assay::check_cuda(cudaDeviceSynchronize(), "solving");
      });
}

}  // namespace

TEST_CASE("brute force on the GPU gives the one right map", "[voronoi][gpu]") {
  if (no_gpu()) return;
  check_solver(on_gpu(solve_brute_cuda));
}

TEST_CASE("the grid on the GPU gives the one right map", "[voronoi][gpu]") {
  if (no_gpu()) return;
  check_solver(binned<CudaGrid>(GENERATE(0, 8)));
}

TEST_CASE("the tiles on the GPU give the one right map", "[voronoi][gpu]") {
  if (no_gpu()) return;
  check_solver(binned<CudaTiles>(true));
  check_solver_on_crowds(binned<CudaTiles>(true));
}

TEST_CASE("the rows on the GPU give the one right map of the sites that are on it",
          "[voronoi][gpu]") {
  if (no_gpu()) return;
  const Solver rows = on_gpu(
      [](Size size, std::span<const Point> sites, std::span<Label> labels, cudaStream_t stream) {
        const auto progress = to_device(std::vector<Progress>{{1, 0, 0, 0}});
        const CudaRows solver(size, stream);
        solver.label(sites, progress.data(), labels);
        assay::check_cuda(cudaDeviceSynchronize(), "solving");
      });
  const Solver where_it_can = [&](Size size, const Points& sites) {
    const bool can = std::ranges::all_of(sites, [&](Point site) { return size.holds(site); });
    return (can ? rows : binned<CudaTiles>(true))(size, sites);
  };
  check_solver(where_it_can);
  check_solver_on_crowds(where_it_can);
}

TEST_CASE("brute force on the GPU gives the one right map of real points", "[voronoi][gpu]") {
  if (no_gpu()) return;
  check_real_solver(on_real_gpu(solve_real_brute_cuda));
}

TEST_CASE("the tiles on the GPU give the CPU's map of real points", "[voronoi][gpu]") {
  if (no_gpu()) return;
  const RealSolver tiles = on_real_gpu([](const Surface& surface, std::span<const Vector> sites,
                                          std::span<Label> labels, cudaStream_t stream) {
    CudaRealTiles solver(surface, sites.size(), stream);
    solver.bin(sites);
    solver.label(labels);
    assay::check_cuda(cudaDeviceSynchronize(), "solving");
  });
  check_real_solver(tiles);
  check_real_solver_on_crowds([&](const RealMap& map) {
    Labels labels(map.surface().size.pixels());
    CpuRealTiles solver(map.surface(), 2);
    solver.bin(map.sites);
    solver.label(labels);
    CHECK((tiles(map) == labels));
    return labels;
  });
}

TEST_CASE("a map of more than 2^31 pixels", "[large][gpu]") {
  if (no_gpu()) return;
  const std::string variant = GENERATE("cuda.brute", "cuda.grid", "cuda.tiles");
  const Exit exit =
      Sandbox().shell("runner voronoi --width 65540 --height 32771 --sites 50 " + variant);
  if (exit.err.find("would not fit") != std::string::npos) {
    WARN("skipped: " + exit.err);
    return;
  }
  CHECK_THAT(exit.out + exit.err, Says("ok, verified"));
}

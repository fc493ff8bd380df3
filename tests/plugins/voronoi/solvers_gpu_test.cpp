#include "brute/brute.hpp"
#include "grid/cuda_grid.hpp"
#include "solver_checks.hpp"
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
  check_solver(binned<CudaTiles>());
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

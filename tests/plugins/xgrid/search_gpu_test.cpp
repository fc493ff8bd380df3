#include "grids.hpp"
#include "netcdf_files.hpp"
#include "search/cuda_indexed.hpp"
#include "search/cuda_upbound.hpp"
#include "support/gpu.hpp"
#include "support/sandbox.hpp"

using namespace xgrid;
using namespace xgrid::testing;

namespace {

template <class T>
assay::DeviceBuffer<T> upload(std::span<const T> values) {
  return to_device(std::vector(values.begin(), values.end()));
}

struct DeviceGrid {
  assay::DeviceBuffer<Tile> tiles;
  assay::DeviceBuffer<double> lons;
  assay::DeviceBuffer<double> lats;
  GridView view;

  explicit DeviceGrid(const Grid& grid)
      : tiles(upload(grid.tiles())),
        lons(upload(grid.lons())),
        lats(upload(grid.lats())),
        view{tiles.data(), lons.data(), lats.data(), static_cast<int>(tiles.size()), grid.cells()} {
  }
};

template <class Search>
OverlapList search_on_gpu(Search search, bool with_distances) {
  const std::size_t size = search.run({});
  const assay::DeviceBuffer<CellIndex> source(size);
  const assay::DeviceBuffer<CellIndex> target(size);
  const assay::DeviceBuffer<double> area(size);
  const assay::DeviceBuffer<double> distance(2 * size);
  REQUIRE(search.run({size, source.data(), target.data(), area.data(),
                      with_distances ? distance.data() : nullptr}) == size);
  return {to_host(source), to_host(target), to_host(area),
          with_distances ? to_host(distance) : std::vector<double>()};
}

}  // namespace

TEST_CASE("the GPU's searches give the CPU's bits", "[xgrid][gpu]") {
  if (no_gpu()) return;
  std::vector<Pairing> pairings = awkward_pairings();
  pairings.push_back({cubed_sphere(47), lat_lon_grid(360, 180)});
  pairings.push_back({cubed_sphere(47), cubed_sphere(50)});
  pairings.push_back({cubed_sphere(40), cubed_sphere(3)});
  pairings.push_back({lat_lon_grid(3, 2, {0, 9, -89, -80}), tripolar(12, -70)});  // None overlap.
  pairings.push_back({cubed_sphere(3), jigsaw(cubed_sphere(40)), true, Edges::great_circles});
  pairings.push_back({jigsaw(cubed_sphere(40)), lat_lon_grid(144, 90), true, Edges::mixed});
  pairings.push_back({lat_lon_grid(144, 90), jigsaw(cubed_sphere(40)), true, Edges::mixed});
  for (const Pairing& pair : pairings) {
    const DeviceGrid source(pair.source);
    const DeviceGrid target(pair.target);
    const bool flat = pair.edges == Edges::straight;
    for (const double threshold : {1e-6, 0.0}) {
      CAPTURE(pair.source.name(), pair.target.name(), pair.edges, threshold);
      const OverlapList expected =
          overlaps_of({pair.source, pair.target, pair.edges, threshold, 1}, flat);
      const GridPair grids{source.view, target.view, pair.edges, threshold};
      CHECK(identical(search_on_gpu(UpperBoundSearch(grids, nullptr), flat), expected));
      CHECK(identical(search_on_gpu(CudaIndexedSearch(grids, nullptr), flat), expected));
      CHECK(identical(search_on_gpu(CudaIndexedSearch(grids, nullptr, 333), flat), expected));
    }
  }
}

TEST_CASE("the GPU takes extremes and scales by the cover", "[xgrid][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  std::vector<double> values(std::size_t{6} * 6 * 7);
  for (std::size_t at = 0; at < values.size(); ++at)
    values[at] = at % 5 == 0 ? NAN : static_cast<double>(at * at % 17);
  const std::vector<std::string> axes{"z", "y", "x"};
  for (int tile = 1; tile <= 6; ++tile) {
    write_netcdf(box.path("in.tile" + std::to_string(tile) + ".nc"),
                 {{"x", 12}, {"y", 12}, {"z", 3}},
                 {{"wet", NC_DOUBLE, {"y", "x"}, {1e11, 0, 3e11, 2e11, 5e11}},
                  {"most", NC_DOUBLE, axes, values, {{"cell_methods", "area: maximum"}}},
                  {"least", NC_DOUBLE, axes, values, {{"cell_methods", "area: minimum"}}},
                  {"flat", NC_DOUBLE, axes, values, {{"cell_measures", "area: wet"}}},
                  {"steep", NC_DOUBLE, axes, values, {{"interp_method", "conserve_order2"}}},
                  {"all", NC_DOUBLE, axes, values, {{"cell_methods", "area: sum"}}},
                  {"deep", NC_DOUBLE, axes, values, {{"cell_measures", "volume: wet"}}}});
  }
  const Exit exit = box.sweep(R"(plugin: xgrid
variants: ["cuda.*"]
params: {cube: 12, input_file: in, scalar_field: [most, least, flat, steep, all, deep]}
sweep: {target_grid: [false, true], operation: [apply, both], min_coverage: [0, 0.8]}
cases: [{nlon: 90, nlat: 45}, {nlon: 3, nlat: 2}, {nlon: 1, nlat: 1}]
measure: {max_samples: 1, disturbed: keep})");
  CAPTURE(exit.out);
  CHECK(box.results().cases.get<assay::host::Texts>("status") == assay::host::Texts(48, "ok"));
}

TEST_CASE("the GPU remaps by every method, with short rows and long", "[xgrid][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  const Exit exit = box.sweep(R"(plugin: xgrid
variants: ["cuda.*"]
params: {cube: 21, slices: 6}
sweep:
  interp_method: [conserve_order1, conserve_order2, conserve_order2_monotonic]
  operation: [apply, both]
cases: [{nlon: 90, nlat: 45}, {nlon: 5, nlat: 3, latEnd: 70, target_grid: true}, {output_cube: 9},
        {nlon: 2, nlat: 1}]
measure: {max_samples: 1, disturbed: keep})");
  CAPTURE(exit.out);
  CHECK(box.results().cases.get<assay::host::Texts>("status") == assay::host::Texts(48, "ok"));
}

#include "maps.hpp"

#include "geometry/edge_models.hpp"
#include "search/cpu_indexed.hpp"

#include <algorithm>
#include <cmath>

namespace xgrid {
namespace {

Bounds region_of(const Grid& grid, Edges edges) {
  const GridView view = grid.view();
  const Bounds all = with_edge_model(edges, [&](auto model) {
    Bounds so_far = model.bounds(view.cell(0));
    for (CellIndex cell = 1; cell < view.cells; ++cell)
      so_far = joined(so_far, model.bounds(view.cell(cell)));
    return so_far;
  });
  const bool goes_round = all.east - all.west > 359;
  return {goes_round ? 0 : all.west, goes_round ? 360 : all.east, std::max(all.south, -90.0),
          std::min(all.north, 90.0)};
}

Grid pixels_over(const Bounds& region) {
  constexpr double about = 720 * 360;
  const double aspect =
      std::clamp((region.east - region.west) / (region.north - region.south), 0.25, 4.0);
  const double rows = std::sqrt(about / aspect);
  return lat_lon_grid(static_cast<int>(rows * aspect), static_cast<int>(rows), region);
}

// The pixels are a grid too, so each takes the value of the cell that covers most of it.
std::vector<float> paint(const Grid& grid, std::span<const double> values, const Grid& pixels,
                         const Scene& scene) {
  CpuIndexedSearch search({grid.view(), pixels.view(), scene.grids.edges}, scene.threads);
  OverlapList overlaps;
  overlaps.resize(3 * (std::size_t{grid.cells()} + pixels.cells()));
  const std::size_t room = overlaps.area.size();
  overlaps.resize(search.run(overlaps.room()));
  if (overlaps.area.size() > room) search.run(overlaps.room());

  const Tile& tile = pixels.tiles()[0];
  std::vector<float> image(pixels.cells(), NAN);
  std::vector<double> largest(pixels.cells());
  for (std::size_t index = 0; index < overlaps.area.size(); ++index) {
    const CellIndex pixel = overlaps.target[index];
    if (overlaps.area[index] <= largest[pixel]) continue;
    largest[pixel] = overlaps.area[index];
    const std::size_t row_from_north = tile.ny - 1 - pixel / tile.nx;
    image[row_from_north * tile.nx + pixel % tile.nx] =
        static_cast<float>(values[overlaps.source[index]]);
  }
  return image;
}

}  // namespace

void draw_maps(assay::Drawing& drawing, const Scene& scene, const std::string& name,
               std::span<const double> source, std::span<const double> target) {
  const bool source_is_smaller = scene.source_areas.total < 0.99 * scene.target_areas.total;
  const Bounds region =
      region_of(source_is_smaller ? scene.source : scene.target, scene.grids.edges);
  const Grid pixels = pixels_over(region);
  const std::vector<float> before = paint(scene.source, source, pixels, scene);
  const std::vector<float> after = paint(scene.target, target, pixels, scene);
  assay::Drawing::FieldStyle style{
      HUGE_VAL, -HUGE_VAL, {region.west, region.east, region.north, region.south}};
  for (const auto* image : {&before, &after}) {
    for (const float value : *image) {
      if (!std::isfinite(value)) continue;
      style.low = std::min<double>(style.low, value);
      style.high = std::max<double>(style.high, value);
    }
  }
  const int width = pixels.tiles()[0].nx;
  drawing.field("Source: " + name + ", on " + scene.source.name(), before, width, style);
  drawing.field("Target: on " + scene.target.name(), after, width, style);
}

}  // namespace xgrid

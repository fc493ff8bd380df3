#include "edge_choice.hpp"

#include "parameters.hpp"

#include <algorithm>
#include <array>

namespace xgrid {
namespace {

constexpr std::array<std::string_view, 3> edge_names{"straight", "great_circles", "mixed"};

// Mosaics keep fregrid's edges, unless the other grid needs great circles.
Edges suitable_edges(const assay::Case& c, const Grid& source, const Grid& target) {
  if (c.boolean("great_circle_algorithm") || source.asks_for_great_circles ||
      target.asks_for_great_circles)
    return Edges::great_circles;
  const auto is_curved = [](const Grid& grid) {
    return grid.is_from_file() && !grid.is_rectilinear;
  };
  if (!is_curved(source) && !is_curved(target)) return Edges::straight;
  if (method_of(c) != first_order && target.most_corners() <= 4) return Edges::straight;
  const auto has_boxes = [](const Grid& grid) {
    return std::ranges::any_of(grid.tiles(), &Tile::is_lat_lon);
  };
  return has_boxes(source) || has_boxes(target) ? Edges::mixed : Edges::great_circles;
}

void describe(const char* side, const Grid& grid, const OddCells& odd, Edges edges,
              std::ostream& out) {
  if (!grid.is_from_file()) return;
  const bool has_parallels =
      edges == Edges::straight ? grid.is_rectilinear : edges == Edges::mixed && grid.is_lat_lon();
  out << "xgrid: the " << side << " has " << grid.size_text() << ' ' << grid.origin.kind
      << " cells, from " << grid.origin.lon << " and " << grid.origin.lat << ", with "
      << (has_parallels              ? "meridians and parallels"
          : edges == Edges::straight ? "straight lines in longitude and latitude"
                                     : "great circles")
      << " for edges" << (grid.origin.has_bounds ? "" : ", halfway between their centres");
  const auto count = [&](std::size_t cells, const char* state) {
    if (cells > 0) out << "; " << cells << state;
  };
  count(odd.repeats.size(), " repeat others");
  count(odd.twisted.size(), " are twisted");
  count(grid.origin.cells_without_area, " have no area, and are left out");
  out << '\n';
}

}  // namespace

Edges settle_edges(assay::Case& c, const Grid& source, const Grid& target) {
  const Edges edges =
      c.has("edges")
          ? static_cast<Edges>(std::ranges::find(edge_names, c.text("edges")) - edge_names.begin())
          : suitable_edges(c, source, target);
  if (source.is_from_file() || target.is_from_file())
    c.set("edges", std::string(edge_names.at(static_cast<std::size_t>(edges))));
  c.set("great_circle_algorithm", edges == Edges::great_circles);
  for (const Grid* grid : {&source, &target}) {
    if (edges == Edges::great_circles) grid->require_short_edges();
    if (edges == Edges::straight && grid->most_corners() > 4)
      throw assay::Error(grid->name(),
                         " has cells of over four corners, too many for straight edges");
  }
  return edges;
}

void describe_grids(const Scene& scene, std::ostream& out) {
  describe("source", scene.source, scene.odd_sources, scene.grids.edges, out);
  describe("target", scene.target, scene.odd_targets, scene.grids.edges, out);
  if (const auto& twisted = scene.odd_targets.twisted; !twisted.empty()) {
    out << "xgrid: the target's twisted cells get no values; the first is "
        << scene.target.describe(*twisted.begin()) << '\n';
  }
}

}  // namespace xgrid

#include "grids.hpp"
#include "proof/conservation.hpp"
#include "remap/cpu_remapper.hpp"
#include "remap/stencil.hpp"
#include "remap/test_fields.hpp"
#include "search/all_pairs.hpp"

#include <assay/support/random.hpp>

using namespace xgrid;
using namespace xgrid::testing;

TEST_CASE("the searches agree to the bit on awkward grids, and close their areas", "[xgrid]") {
  for (const auto& [source, target, global, edges] : awkward_pairings()) {
    for (const double threshold : {1e-6, 0.0}) {
      CAPTURE(source.name(), target.name(), edges, threshold);
      const Scene scene(source, target, edges, threshold, 1);
      OverlapList found = search_with(CpuIndexedSearch(scene.grids, 3), edges == Edges::straight);
      CHECK(identical(found, search_with(AllPairsSearch(scene.grids), edges == Edges::straight)));
      const Cover cover = check_overlaps(scene, as_filled(found.room()), Origin::computed, 1);
      CHECK(scene.is_global() == global);
      CHECK(worst_closure(scene, cover) < (threshold == 0 ? 1e-12 : 1e-5));
      if (global && threshold == 0) CHECK(std::fabs(cover.total / earth_area_m2 - 1) < 1e-14);
    }
  }
}

TEST_CASE("a tree of any size finds every box that meets another", "[xgrid]") {
  assay::Random random(3);
  const auto draw = [&] {
    const double west = 1440 * random.uniform() - 720;
    const double south = 170 * random.uniform() - 90;
    return Bounds{west, west + 360 * std::pow(random.uniform(), 4), south, south + 10};
  };
  for (CellIndex cells = 1; cells < 90; ++cells) {
    BoxTree tree(cells);
    std::vector<RoughBox> boxes(tree.nodes());
    std::vector<CellIndex> leaf_cells(tree.leaves());
    tree.boxes = boxes.data();
    tree.leaf_cells = leaf_cells.data();
    std::vector<Bounds> bounds;
    std::vector<std::uint64_t> keys;
    for (CellIndex cell = 0; cell < cells; ++cell)
      keys.push_back(tree.key(cell, bounds.emplace_back(draw())));
    std::ranges::sort(keys);
    for (CellIndex rank = 0; rank < tree.leaves(); ++rank)
      tree.set_leaf(rank, keys.data(), bounds.data());
    for (CellIndex node = tree.inner; node-- > 0;) tree.set_inner(node);
    std::vector<int> found;
    std::vector<int> expected;
    for (int trial = 0; trial < 20; ++trial) {
      const Bounds sought = draw();
      for (const Bounds& box : bounds) expected.push_back(meet(sought, box) ? 1 : 0);
      found.resize(expected.size());
      tree.find(sought, [&](CellIndex cell) { ++found[found.size() - cells + cell]; });
    }
    REQUIRE(found == expected);
  }
}

TEST_CASE("a fold across the pole leaves no hole when its longitudes were floats", "[xgrid]") {
  const Grid exact = tripolar(14, -90);
  const Grid rounded = curvilinear("rounded", 14, 9, [&](int i, int j) {
    const LonLat corner = exact.view().corner(exact.tiles()[0], i, j);
    return LonLat{corner.lon + (j == 9 && i == 3 ? 3e-5 : 0), corner.lat};
  });
  const Grid target = lat_lon_grid(12, 30);
  const Scene scene(rounded, target, GENERATE(Edges::straight, Edges::great_circles, Edges::mixed),
                    0, 1);
  OverlapList list = overlaps_of(scene);
  CHECK(worst_closure(scene, check_overlaps(scene, as_filled(list.room()), Origin::computed, 1)) <
        1e-4);
}

TEST_CASE("a tile that lies on itself fails verification", "[xgrid]") {
  const Grid halo = curvilinear("halo", 12, 2, [](int i, int j) {
    return LonLat{31.0 * i, 20.0 * j};
  });
  const Grid target = lat_lon_grid(12, 18);
  const Scene scene(halo, target, Edges::straight, 1e-6, 1);
  OverlapList list = overlaps_of(scene);
  CHECK_THROWS_WITH(check_overlaps(scene, as_filled(list.room()), Origin::computed, 1),
                    Says("cells of halo lay partly on each other"));
}

TEST_CASE("the counts of overlaps are fregrid's", "[xgrid]") {
  const auto count = [](const Grid& source, const Grid& target) {
    return CpuIndexedSearch({source.view(), target.view()}, 2).run({});
  };
  CHECK(count(cubed_sphere(12), lat_lon_grid(36, 18)) == 2968);
  CHECK(count(cubed_sphere(48), lat_lon_grid(144, 90)) == 55904);
  CHECK(count(cubed_sphere(7), cubed_sphere(7)) == 6 * 49);
}

TEST_CASE("verification finds each kind of wrong overlap", "[xgrid]") {
  const Grid source = cubed_sphere(4);
  const Grid target = lat_lon_grid(12, 6);
  const Scene scene(source, target, Edges::straight, 1e-6, 1);
  OverlapList list = overlaps_of(scene, true);
  const auto fault = [&](OverlapList damaged, Origin origin = Origin::computed) -> std::string {
    try {
      check_overlaps(scene, as_filled(damaged.room()), origin, 1);
    } catch (const std::exception& wrong) {
      return wrong.what();
    }
    return "none";
  };
  CHECK(fault(list) == "none");
  SECTION("a lost one") {
    list.resize(list.area.size() - 1, true);
    CHECK_THAT(fault(list), Says("add up to"));
  }
  SECTION("one of the wrong size") {
    list.area[40] *= 1 - 1e-9;
    CHECK_THAT(fault(list), Says("all-pairs"));
    CHECK(fault(list, Origin::file) == "none");
  }
  SECTION("two in the wrong order") {
    std::swap(list.target[0], list.target[1]);
    CHECK_THAT(fault(list), Says("out of order"));
  }
  SECTION("a cell that does not exist") {
    list.target.back() = target.cells();
    CHECK_THAT(fault(list), Says("does not exist"));
  }
  SECTION("a wrong distance") {
    list.distance[81] += 1e-3;
    CHECK_THAT(fault(list), Says("do not cancel"));
  }
  SECTION("distances that cancel, and are wrong") {
    for (double& distance : list.distance) distance = -distance;
    CHECK_THAT(fault(list, Origin::file), Says("has a distance that is off"));
  }
  SECTION("those of a turned target, which close just as well") {
    const Grid turned = lat_lon_grid(12, 6, {30, 390, -90, 90});
    CHECK_THAT(fault(overlaps_of({source, turned, Edges::straight, 1e-6, 1}), Origin::file),
               Says("all-pairs"));
  }
}

namespace {

// Five slices of the test fields on C8, remapped to 24 x 12.
struct Remapping {
  Grid source = cubed_sphere(8);
  Grid target = lat_lon_grid(24, 12);
  Scene scene{source, target, Edges::straight, 0, 1};
  OverlapList list = overlaps_of(scene, true);
  Cover cover = check_overlaps(scene, as_filled(list.room()), Origin::computed, 1);
  StencilSizes sizes{8};
  std::vector<CellIndex> halo = std::vector<CellIndex>(sizes.halo);
  std::vector<double> seam_weights = std::vector<double>(sizes.seam_weights);
  std::vector<double> corner_weights = std::vector<double>(sizes.corner_weights);
  Weights weights{
      source.cells(), target.cells(), as_filled(list.room()),
      fill_stencil(source, *find_cube_seams(source), {halo, seam_weights, corner_weights}, 1)};
  std::vector<double> values = std::vector<double>(5 * source.cells());
  std::vector<double> results = std::vector<double>(5 * target.cells());
  std::vector<Recipe> recipes;

  Remapping() { fill_test_fields(source, 10, values, 1); }

  std::vector<double> scales;

  Slices slices() {
    return {5,       recipes.data(), values.data(), scales.empty() ? nullptr : scales.data(),
            nullptr, results.data()};
  }
  std::vector<Integrals> check() {
    return check_slices(scene, cover, weights, OverlapsByTarget(weights), slices());
  }
  void remap(Recipe recipe) {
    recipes.assign(5, recipe);
    CpuRemapper remapper(weights, 2);
    remapper.prepare();
    remapper.apply(slices());
  }
};

}  // namespace

TEST_CASE_METHOD(Remapping, "every method conserves, and order 2 is closer", "[xgrid]") {
  std::vector<double> errors;
  for (const Recipe recipe : {Recipe{0}, second_order, Recipe{second_order | monotonic}}) {
    remap(recipe);
    for (const Integrals& slice : check())
      CHECK(std::fabs(slice.target / slice.source - 1) < 1e-13);
    errors.push_back(test_field_error(target, 10, scene.target_areas.of_cell, results, 1));
  }
  CHECK(errors[1] < 0.7 * errors[0]);
  CHECK(errors[2] < 0.8 * errors[0]);
}

TEST_CASE_METHOD(Remapping, "the limiter keeps a step within its levels, at the cube's corners too",
                 "[xgrid]") {
  for (double& value : values) value = value > 2.1 ? 6 : 5;
  remap(second_order);
  CHECK(*std::min_element(results.begin(), results.end()) < 4.99);
  remap(second_order | monotonic);
  CHECK(*std::min_element(results.begin(), results.end()) > 5 - 1e-14);
  CHECK(*std::max_element(results.begin(), results.end()) < 6 + 1e-14);
}

TEST_CASE_METHOD(Remapping, "verification finds a wrong result, and weights that leak", "[xgrid]") {
  if (GENERATE(false, true)) scales.assign(values.size(), 2);
  remap(0);
  results[300] += 1e-9;
  CHECK_THROWS_WITH(check(), Says("in slice 1, cell (13, 1)"));
  results[300] = missing;
  CHECK_THROWS_WITH(check(), Says("is nan"));
  remap(0);
  const auto empty = std::ranges::find_if(results, [](double value) { return std::isnan(value); });
  REQUIRE(empty != results.end());
  *empty = 0;
  CHECK_THROWS_WITH(check(), Says("is 0 instead of nan"));
  list.area[7] /= 2;
  remap(0);
  CHECK_THROWS_WITH(check(), Says("the integral of slice 0"));
}

#include "geometry/edge_models.hpp"
#include "geometry/seams.hpp"
#include "grids.hpp"

#include <assay/support/random.hpp>

using namespace xgrid;

namespace {

constexpr double pi = std::numbers::pi;

Approx about(double value, double share = 1e-13) {
  return Approx(value).epsilon(share).scale(0);
}

double sine(double degrees) {
  return std::sin(degrees * radians_per_degree);
}

FlatCell quad(LonLat a, LonLat b, LonLat c, LonLat d) {
  return FlatCell({{a, b, c, d}, false});
}

}  // namespace

TEST_CASE("our trigonometry is the library's, to rounding", "[xgrid]") {
  double worst = 0;
  for (int step = -2000; step <= 2000; ++step) {
    const double degrees = step * 0.37;
    const long double radians = degrees * (std::numbers::pi_v<long double> / 180);
    const SinCos ours = sin_cos(degrees);
    worst = std::max<double>({worst, static_cast<double>(std::fabs(ours.sin - std::sin(radians))),
                              static_cast<double>(std::fabs(ours.cos - std::cos(radians)))});
    if (ours.cos < -0.9) continue;
    worst = std::max(
        worst, std::fabs(arc_tangent(ours.sin, ours.cos) - std::atan2(ours.sin, ours.cos)) / 8);
  }
  CHECK(worst < 3e-16);
  CHECK(sin_cos(90).cos == 0);
  CHECK(sin_cos(-720).sin == 0);
}

TEST_CASE("flat cells have their closed-form areas", "[xgrid]") {
  const auto area = [](const FlatCell& cell) { return flat_measures<false>(cell).area; };
  // On both sides of each change in the length of the series.
  for (const double height : {1e-4, 0.29, 0.31, 7.9, 8.1, 100.0}) {
    const double north = -20 + height;
    const double band = 2 * sine(70 + height / 2) * sine((north + 20) / 2);
    CHECK(area(quad({355, -20}, {25, -20}, {25, north}, {355, north})) == about(pi / 6 * band));
  }
  // Under lat = lon from 0 to 60 degrees lies the integral of sin, whichever way it is walked.
  CHECK(area(quad({0, 0}, {60, 0}, {60, 60}, {30, 30})) == about(0.5));
  CHECK(area(quad({30, 30}, {60, 60}, {60, 0}, {0, 0})) == about(0.5));

  const double cap = 4 * pi * sine(1.0 / 128) * sine(1.0 / 128);
  const double rim = 90 - 1.0 / 64;
  CHECK(area(quad({10, rim}, {100, rim}, {190, rim}, {280, rim})) == about(cap));
  CHECK(area(quad({10, -rim}, {100, -rim}, {190, -rim}, {280, -rim})) == about(cap));
  CHECK(area(quad({300, rim}, {0, rim}, {60, rim}, {120, rim})) == about(cap / 2));
  CHECK(area(quad({123, 90}, {350, rim}, {35, rim}, {80, rim})) == about(cap / 4));
  CHECK(area(quad({0, rim}, {45, rim}, {200, 90}, {7, 90})) == about(cap / 8));
}

TEST_CASE("round cells have their closed-form areas", "[xgrid]") {
  CHECK(round_area(RoundQuad({{{0, 0}, {90, 0}, {90, 90}, {0, 90}}, true})) == about(pi / 2));
  const Grid cube = cubed_sphere(1);
  for (CellIndex face = 0; face < 6; ++face) {
    CHECK(round_area(RoundQuad(cube.view().corners(face))) == about(4 * pi / 6));
  }
  CHECK(round_bounds(cube.view().corners(0)).north == about(45));
}

TEST_CASE("overlaps and their moments have their closed forms", "[xgrid]") {
  const auto overlap = [](const FlatCell& source, const auto& target) {
    return flat_overlap<false>(source, target).area;
  };
  const FlatCell wedge = quad({0, 0}, {60, 0}, {60, 60}, {30, 30});
  const Corners box{{{370, 0}, {420, 0}, {420, 30}, {370, 30}}, true};
  const double expected = sine(80) - sine(60) + pi / 12;
  CHECK(overlap(wedge, box_of(box)) == about(expected));
  CHECK(overlap(FlatCell(box), wedge) == about(expected));
  CHECK(overlap(wedge, quad({10, 0}, {60, 0}, {60, 30}, {10, 30})) == about(expected));
  CHECK(overlap(wedge, Bounds{0, 20, 30, 50}) == 0);

  const Measures moments = flat_measures<true>(FlatCell(box), {370, 0});
  const double width = 50 * radians_per_degree;
  CHECK(moments.north == about(width * (pi / 12 + sine(60) - 1)));
  CHECK(moments.east == about(width * width / 2 * (pi / 6 + sine(60) / 2) / 2));
}

TEST_CASE("a cube starts, stretches and joins as make_hgrid's does", "[xgrid]") {
  const Grid cube = cubed_sphere(6);
  CHECK(cube.lons()[0] == about(305));
  CHECK(sine(cube.lats()[0]) == about(-1 / std::numbers::sqrt3));
  CHECK(cubed_sphere(6, 0).lons()[0] == about(315));

  const Grid stretched = cubed_sphere(101, 0, Stretch{3, {262.4, 35.4}});
  const CellIndex middle = stretched.tiles()[5].cell(50, 50);
  CHECK(stretched.centre(middle).lon == about(262.4));
  CHECK(stretched.centre(middle).lat == about(35.4));
  const auto area_in = [&](const Grid& grid) {
    return round_area(RoundQuad(grid.view().corners(middle)));
  };
  CHECK(area_in(cubed_sphere(101)) / area_in(stretched) == about(9, 1e-3));

  const Seam north = find_cube_seams(cube)->at(0)[north_side];
  CHECK((north.tile == 2 && north.side == west_side && north.reversed));
  CHECK_FALSE(find_cube_seams(lat_lon_grid(4, 4)));
}

TEST_CASE("cells without a meaning are refused", "[xgrid]") {
  CHECK_THROWS_WITH(lat_lon_grid(2, 4).require_short_edges(), Says("180 degrees or more"));
  const auto lune = [](int i, int j) { return LonLat{10.0 * i, 180.0 * j - 90}; };
  CHECK_THROWS_WITH(testing::curvilinear("lune", 1, 1, lune), Says("both poles"));
}

TEST_CASE("a great circle and a parallel enclose their closed-form lens", "[xgrid]") {
  // The arc between two points at 45 N, 90 degrees apart, lies north of their parallel.
  const RoundQuad below({{{0, 0}, {90, 0}, {90, 45}, {0, 45}}, false});
  const double triangle_at_pole = 2 * std::atan(std::pow(std::numbers::sqrt2 - 1, 2));
  const double lens = pi / 2 * (1 - sine(45)) - triangle_at_pole;
  CHECK(mixed_overlap(below, {-20, 200, 45, 90}) == about(lens));
  CHECK(mixed_overlap(below, {45, 90, 45, 60}) == about(lens / 2));
  CHECK(mixed_overlap(below, {10, 30, 5, 30}) == about(pi / 9 * (0.5 - sine(5))));
  CHECK(std::fabs(mixed_overlap(below, {0, 90, 55, 90})) < 1e-15);
  const RoundQuad round_pole({{{0, -80}, {270, -80}, {180, -80}, {90, -80}}, false});
  CHECK(mixed_overlap(round_pole, {0, 360, -90, -89.999}) ==
        about(4 * pi * sine(0.0005) * sine(0.0005), 1e-10));
}

TEST_CASE("the short cut for convex cells gives the general overlap", "[xgrid]") {
  assay::Random random(7);
  // Corners on a coarse lattice often coincide or line up.
  const auto draw = [&] {
    Corners cell{};
    for (LonLat& corner : cell.at) corner = {0.1 * random.below(5), 40 + 0.1 * random.below(5)};
    return cell;
  };
  const auto is_convex = [](const Corners& cell) {
    return RoundQuad(cell).turning<GreatCircle>() != Turning::both;
  };
  int overlapping = 0;
  double worst = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const Corners a = draw();
    const Corners b = draw();
    if (!is_convex(a) || !is_convex(b)) continue;
    const double flat = flat_overlap(a, b);
    overlapping += flat > 0 ? 1 : 0;
    worst = std::max({worst, std::fabs(flat - any_flat_overlap(a, b)),
                      std::fabs(round_overlap(RoundQuad(a), RoundQuad(b)) -
                                any_round_overlap(RoundQuad(a), RoundQuad(b)))});
  }
  CHECK(overlapping > 500);
  CHECK(worst < 1e-17);
}

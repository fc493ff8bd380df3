// Grids that come from CF, SCRIP, UGRID and MPAS files.
#include "any_grid.hpp"

using namespace xgrid;
using namespace xgrid::testing;

TEST_CASE_METHOD(AnyGrid, "a lon-lat file is remapped however its axes run", "[xgrid]") {
  const auto [lons, lats, dimensions, values] =
      GENERATE(table<Values, Values, std::vector<std::string>, Values>(
          {{{45, 135, 225, 315}, {-45, 45}, {"y", "x"}, {1, 2, 3, 4, 5, 6, 7, 8}},
           {{45, 135, 225, 315}, {45, -45}, {"y", "x"}, {5, 6, 7, 8, 1, 2, 3, 4}},
           {{315, 225, 135, 45}, {-45, 45}, {"y", "x"}, {4, 3, 2, 1, 8, 7, 6, 5}},
           {{-135, -45, 45, 135}, {-90, 90}, {"y", "x"}, {3, 4, 1, 2, 7, 8, 5, 6}},
           {{135, -135, -45, 45}, {-35.26, 35.26}, {"y", "x"}, {2, 3, 4, 1, 6, 7, 8, 5}},
           {{45, 135, 225, 315}, {-45, 45}, {"x", "y"}, {1, 5, 2, 6, 3, 7, 4, 8}}}));
  CAPTURE(lons, lats, dimensions);
  save("in.nc", {},
       {{"x", NC_FLOAT, {"x"}, lons, eastward},
        {"y", NC_FLOAT, {"y"}, lats, northward},
        {"f", NC_DOUBLE, dimensions, values}});
  CHECK(close_to(result("--nlon 4 --nlat 2 --target_grid --check_conserve"), plain.values));
  CHECK(out("y_bnds") == Values{-90, 0, 0, 90});
  CHECK(text("x", "units") == "degrees_east");
}

TEST_CASE_METHOD(AnyGrid, "bounds count for more than centres, and may leave gaps", "[xgrid]") {
  const auto with_bounds = [&](const Values& lons, const Values& lats) {
    save("in.nc", {},
         {{"x", NC_DOUBLE, {"x"}, lon_axis.values, {{"units", "degrees_E"}, {"bounds", "sides"}}},
          {"sides", NC_DOUBLE, {"x", "nv"}, lons},
          lat_axis,
          {"y_bnds", NC_DOUBLE, {"y", "nv"}, lats},
          plain});
  };
  with_bounds({0, 60, 60, 180, 180, 270, 270, 0}, {30, -90, 90, 30});
  CHECK(close_to(result(), {1 + 2. / 3 + 1, 3.5 + 1}));
  with_bounds({0, 90, 135, 180, 180, 270, 270, 360}, {-90, 0, 0, 90});
  CHECK(close_to(result("--nlon 2 --nlat 1 --target_grid"), {(3 + 0.5 * 4) / 2, 5.5}));
}

TEST_CASE_METHOD(AnyGrid, "a column that is repeated counts once", "[xgrid]") {
  save("in.nc", {{"x", 5}},
       {{"x", NC_DOUBLE, {"x"}, {45, 135, 225, 315, 405}, eastward},
        lat_axis,
        {"f", NC_DOUBLE, plane, {1, 2, 3, 4, 1}}});
  CHECK(close_to(result(), {1.5, 3.5}));
  CHECK(close_to(result("--output_grid in.nc"), {1, 2, 3, 4, 1, 2, 3, 4}));
}

TEST_CASE_METHOD(AnyGrid, "a sorted region across longitude 0 keeps its gap", "[xgrid]") {
  save("in.nc", {}, {{"x", NC_DOUBLE, {"x"}, {5, 15, 345, 355}, eastward}, lat_axis, plain});
  CHECK(close_to(result("--nlon 4 --nlat 1"), {3.5, -1e20, -1e20, 5.5}, 1e-33));
}

TEST_CASE_METHOD(AnyGrid, "a rotated grid lands where its pole puts it", "[xgrid]") {
  // With the pole at 0 N, 180 E, the rotated north is the half of the sphere round longitude 180,
  // and the rotated longitudes from -90 to 90 are the true north.
  const auto rotated = [&](double pole_lat, double pole_lon) {
    save("in.nc", {},
         {{"x", NC_DOUBLE, {"x"}, lon_axis.values, {{"standard_name", "grid_longitude"}}},
          {"y", NC_DOUBLE, {"y"}, lat_axis.values, {{"standard_name", "grid_latitude"}}},
          {"pole",
           NC_INT,
           {},
           {0},
           {{"grid_mapping_name", "rotated_latitude_longitude"}},
           {{"grid_north_pole_latitude", pole_lat}, {"grid_north_pole_longitude", pole_lon}}},
          {"f", NC_DOUBLE, plane, plain.values, {{"grid_mapping", "pole"}}}});
  };
  rotated(0, 180);
  CHECK(close_to(result("--nlon 4 --nlat 2"), {2, 6, 7, 3, 1, 5, 8, 4}));
  CHECK(text("f", "grid_mapping").empty());
  CHECK(out("lon") == lon_axis.values);
  rotated(90, -90);
  CHECK(close_to(result("--nlon 4 --nlat 2"), {4, 1, 2, 3, 8, 5, 6, 7}));
}

TEST_CASE_METHOD(AnyGrid, "unstructured grids are sources and targets", "[xgrid]") {
  const std::string form = GENERATE("ICON", "SCRIP", "UGRID", "MPAS");
  CAPTURE(form);
  save("in.nc", {}, octants(form));
  const Exit exit = regrid("--nlon 4 --nlat 2 --check_conserve");
  CHECK_THAT(exit.err,
             Says("the source has 8 unstructured cells, from ") && Says("with great circles"));
  CHECK(close_to(out("f"), plain.values));
  CHECK(NetcdfFile(path("out.nc")).variables().size() == 5);
  CHECK(text("f", "mesh").empty());

  save("grid.nc", {}, octants(form));
  save("in.nc", {{"n", 8}}, {{"f", NC_DOUBLE, {"n"}, plain.values}});
  CHECK(close_to(result("--input_grid grid.nc --nlon 2 --nlat 1"), {3.5, 5.5}));
  save("in.nc", {}, {lon_axis, lat_axis, plain});
  CHECK(close_to(result("--output_grid grid.nc"), plain.values));
  CHECK(text("f", "coordinates") == "lat lon");
  CHECK(close_to(out(text("lat", "bounds")), picked(node_lats, octant_nodes)));
  // The output describes its own grid.
  fs::rename(path("out.nc"), path("in.nc"));
  CHECK(close_to(result(), {3.5, 5.5}));
}

TEST_CASE_METHOD(AnyGrid, "levels may come after the cells", "[xgrid]") {
  std::vector<Content> contents = octants("MPAS");
  Values counted(48);
  std::iota(counted.begin(), counted.end(), 0);
  contents.push_back({"t", NC_FLOAT, {"time", "cell", "z"}, counted});
  save("in.nc", {}, contents);
  CHECK(close_to(result("--nlon 2 --nlat 1 --slices 2", "t"),
                 {7.5, 13.5, 8.5, 14.5, 9.5, 15.5, 31.5, 37.5, 32.5, 38.5, 33.5, 39.5}));
}

TEST_CASE_METHOD(AnyGrid, "a curvilinear grid needs no bounds, and its output has them",
                 "[xgrid]") {
  // A sheared band round the sphere, whose values rise to the north.
  Values lons;
  Values lats;
  for (int j = 0; j < 20; ++j) {
    for (int i = 0; i < 120; ++i) {
      lons.push_back(std::remainder(3 * i + j, 360));
      lats.push_back(2 * j - 19 + sin_cos(3 * i).sin);
    }
  }
  const auto band = [&](const std::string& name, const Values& centres) {
    save(name, {{"x", 120}, {"y", 20}},
         {{"x", NC_DOUBLE, {"x"}, {0}, eastward},
          {"y", NC_DOUBLE, {"y"}, {0}, northward},
          {"lon", NC_FLOAT, plane, centres, eastward},
          {"lat", NC_FLOAT, plane, lats, northward},
          {"f", NC_DOUBLE, plane, lats, located}});
  };
  band("in.nc", lons);
  const Values means = result("--nlon 3 --nlat 2 --latBegin -16 --latEnd 16 --min_coverage 1");
  CHECK(close_to(means, {-7.95, -7.95, -7.95, 7.95, 7.95, 7.95}, 5e-3));
  CHECK(close_to(result("--output_grid in.nc"), lats, 1e-9));
  CHECK(close_to(out("lon"), lons));
  CHECK(NetcdfFile(path("out.nc")).variable("lon_bnds").shape() == Indices{20, 120, 4});
  for (double& lon : lons) lon += 30;
  band("other.nc", lons);
  CHECK_THAT(regrid("--input_grid other.nc --nlon 2 --nlat 1").err,
             Says("it is not on other.nc: by lon and lat, 2400 of its 2400 cells lie elsewhere"));
}

TEST_CASE_METHOD(AnyGrid, "a SCRIP file's mask counts, in the source and in the target",
                 "[xgrid]") {
  std::vector<Content> contents = octants("SCRIP");
  contents.push_back({"grid_imask", NC_INT, {"cell"}, {1, 0, 1, 1, 1, 1, 1, 1}});
  save("in.nc", {}, contents);
  CHECK(close_to(result(), {4, 5.5}));
  save("grid.nc", {}, contents);
  save("in.nc", {}, {lon_axis, lat_axis, plain});
  CHECK(close_to(result("--output_grid grid.nc --esmf_file w.nc"), {1, -1e20, 3, 4, 5, 6, 7, 8},
                 1e-33));
  CHECK(values_in(path("w.nc"), "row") == Values{1, 3, 4, 5, 6, 7, 8});
}

TEST_CASE_METHOD(AnyGrid,
                 "a twisted cell is missing in a target, and may have no value in a source",
                 "[xgrid]") {
  save("grid.nc", {{"cell", 2}},
       {{"lon", NC_DOUBLE, {"cell"}, {15, 35}, eastward},
        {"lat", NC_DOUBLE, {"cell"}, {15}, northward},
        {"lon_bnds", NC_DOUBLE, {"cell", "four"}, {10, 20, 20, 10, 30, 40, 30, 40}},
        {"lat_bnds", NC_DOUBLE, {"cell", "four"}, {10, 10, 20, 20}},
        {"f", NC_DOUBLE, {"cell"}, {1}}});
  save("in.nc", {}, {lon_axis, lat_axis, plain});
  CHECK_THAT(regrid("--output_grid grid.nc").err, Says("the first is cell 2 of grid.nc"));
  CHECK(close_to(out("f"), {5, -1e20}, 1e-33));
  fs::rename(path("grid.nc"), path("in.nc"));
  CHECK_THAT(regrid().err, Says("f has a value in cell 2 of in.nc, which crosses itself"));
}

TEST_CASE_METHOD(AnyGrid, "a file's cells may lie on each other a little, but not much",
                 "[xgrid]") {
  const auto overlapping = [&](double second_west) {
    save("in.nc", {{"cell", 2}},
         {{"lon", NC_DOUBLE, {"cell"}, {10, 30}, eastward},
          {"lat", NC_DOUBLE, {"cell"}, {0}, northward},
          {"lon_bnds",
           NC_DOUBLE,
           {"cell", "four"},
           {0, 20, 20, 0, second_west, 40, 40, second_west}},
          {"lat_bnds", NC_DOUBLE, {"cell", "four"}, {-10, -10, 10, 10}},
          {"f", NC_DOUBLE, {"cell"}, {1}}});
    return regrid("--nlon 360 --nlat 180");
  };
  const Exit little = overlapping(19.8);
  CHECK(little.status == 0);
  CHECK_THAT(little.err, Says("of the area, where both count"));
  const Exit much = overlapping(15);
  CHECK(much.status == 1);
  CHECK_THAT(much.err, Says("lay partly on each other"));
}

TEST_CASE_METHOD(AnyGrid, "cells beside a block without coordinates keep their values", "[xgrid]") {
  const double placeholder = GENERATE(-999, 0, -1);
  Values lons;
  Values lats;
  Values ones;
  for (int cell = 0; cell < 81; ++cell) {
    const auto [j, i] = std::div(cell, 9);
    const bool is_land = i / 3 == 1 && j / 3 == 1;
    lons.push_back(is_land ? placeholder : 20 + i + 0.1 * j);
    lats.push_back(is_land ? placeholder : 40 + j);
    ones.push_back(is_land ? NAN : 1);
  }
  save("in.nc", {{"x", 9}, {"y", 9}},
       {{"lon", NC_DOUBLE, plane, lons, eastward, {{"_FillValue", -999}}},
        {"lat", NC_DOUBLE, plane, lats, northward, {{"_FillValue", -999}}},
        {"f", NC_DOUBLE, plane, ones, {{"cell_methods", "area: sum"}}}});
  CHECK(close_to(result("--nlon 1 --nlat 1"), {72}, 1e-10));
}

TEST_CASE_METHOD(AnyGrid, "files as xarray and others leave them are understood", "[xgrid]") {
  const Values lons{45, 135, 225, 315};
  const Values lats{-45, -45, -45, -45, 45, 45, 45, 45};
  const std::vector<std::vector<Content>> files{
      {lon_axis, lat_axis, {"y_bnds", NC_DOUBLE, {"time", "y", "nv"}, {-90, 0, 0, 90}}, plain},
      {{"obs_lon", NC_DOUBLE, plane, {10, 20, 30, 40}, eastward},
       {"obs_lat", NC_DOUBLE, plane, lats, northward},
       lon_axis,
       lat_axis,
       plain},
      {{"lon_sun", NC_DOUBLE, {"time"}, {10, 20}, eastward}, lon_axis, lat_axis, plain},
      {{"x", NC_DOUBLE, {"x"}, {1, 2, 3, 4}, {{"standard_name", "grid_longitude"}}},
       {"y", NC_DOUBLE, {"y"}, {1, 2}, {{"standard_name", "grid_latitude"}}},
       {"lon", NC_DOUBLE, plane, lons, eastward},
       {"lat", NC_DOUBLE, plane, lats, northward},
       plain},
      {{"lon", NC_DOUBLE, {"x", "y"}, {45, 45, 135, 135, 225, 225, 315, 315}, eastward},
       {"lat", NC_DOUBLE, {"x", "y"}, {-90, 90}, northward},
       {"f", NC_DOUBLE, {"x", "y"}, {1, 5, 2, 6, 3, 7, 4, 8}}},
      {{"x", NC_SHORT, {"x"}, {1, 3, 5, 7}, eastward, {{"scale_factor", 45}}}, lat_axis, plain}};
  for (const std::vector<Content>& contents : files) {
    CAPTURE(&contents - files.data());
    save("in.nc", {}, contents);
    CHECK(close_to(result("--nlon 4 --nlat 2"), plain.values));
  }
  CHECK(close_to(result("--nlon 4 --nlat 2 --input_grid in.nc"), plain.values));
}

TEST_CASE_METHOD(AnyGrid, "a file that makes no grid says why", "[xgrid]") {
  std::vector<Content> lost_node = octants("UGRID");
  lost_node[3].values[0] = 7;
  const Texts fms{{"units", "degrees_E"}, {"cartesian_axis", "X"}};
  const std::vector<std::pair<std::vector<Content>, std::string>> cases{
      {{{"x", NC_DOUBLE, {"x"}, {0, 20, 10, 30}, eastward}, lat_axis, plain},
       "x neither rises nor falls throughout: 10 follows 20"},
      {{{"x", NC_DOUBLE, {"x"}, {0, 10, NAN, 30}, eastward}, lat_axis, plain},
       "x has missing values"},
      {{lon_axis, {"y", NC_DOUBLE, {"y"}, {45, 135}, northward}, plain},
       "y holds 135, which is beyond"},
      {{{"x", NC_DOUBLE, {"x"}, {1, 2, 3, 4}, fms},
        {"y", NC_DOUBLE, {"y"}, {1, 2}, northward},
        plain},
       "only number the cells"},
      {{{"rlon", NC_DOUBLE, {"x"}, {1, 2, 3, 4}, {{"units", "degrees"}}},
        {"rlat", NC_DOUBLE, {"y"}, {1, 2}, {{"units", "degrees"}}},
        plain},
       "no variable has grid_north_pole_longitude"},
      {{lon_axis, lat_axis, {"f", NC_DOUBLE, plane, {1}, {{"coordinates", "geolon_t geolat_t"}}}},
       "f has the coordinate geolon_t, which is not in it"},
      {{{"lon", NC_DOUBLE, {"cell"}, octant_lons, eastward},
        {"lat", NC_DOUBLE, {"cell"}, octant_lats, northward}},
       "scattered points without bounds"},
      {lost_node, "faces names node 7, but the 6 nodes count from 1"},
      {{lon_axis, lat_axis}, "it has no field on the 4 x 2 cells"}};
  for (const auto& [contents, cause] : cases) {
    save("in.nc", {}, contents);
    const Exit exit = regrid();
    CHECK(exit.status == 1);
    CHECK_THAT(exit.err, Says("in.nc: ") && Says(cause));
    CHECK_FALSE(fs::exists(path("out.nc")));
  }
}

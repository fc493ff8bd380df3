// Grids that come from CF, SCRIP, UGRID and MPAS files.
#include "geometry/points.hpp"
#include "tool.hpp"

using namespace xgrid;
using namespace xgrid::testing;

namespace {

using Lengths = std::map<std::string, std::size_t>;
using Texts = std::map<std::string, std::string>;

const Texts eastward{{"units", "degrees_east"}};
const Texts northward{{"units", "degrees_north"}};
const Texts located{{"coordinates", "lon lat"}};
const Content lon_axis{"x", NC_DOUBLE, {"x"}, {45, 135, 225, 315}, eastward};
const Content lat_axis{"y", NC_DOUBLE, {"y"}, {-45, 45}, northward};

// The eight octants, whose edges are great circles and also meridians and parallels. As in `plain`,
// the four southern ones come first.
const Values octant_lons{45, 135, 225, 315, 45, 135, 225, 315};
const Values octant_lats{-30, -30, -30, -30, 30, 30, 30, 30};
const Values node_lons{0, 90, 180, 270, 0, 0};
const Values node_lats{0, 0, 0, 0, -90, 90};
const Values octant_nodes{1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4, 0, 1, 5, 1, 2, 5, 2, 3, 5, 3, 0, 5};

Values picked(const Values& values, const Values& indices) {
  Values result;
  for (const double index : indices) result.push_back(values[static_cast<std::size_t>(index)]);
  return result;
}

Values in_radians(Values degrees) {
  for (double& value : degrees) value *= radians_per_degree;
  return degrees;
}

// With a fourth corner that is padding.
Values padded_nodes(double start, double padding) {
  Values nodes;
  for (const double node : octant_nodes) {
    nodes.push_back(node + start);
    if (nodes.size() % 4 == 3) nodes.push_back(padding);
  }
  return nodes;
}

struct AnyGrid : Tool {
  void save(const std::string& name, Lengths lengths, const std::vector<Content>& contents) const {
    lengths.insert({{"x", 4}, {"y", 2}, {"z", 3}, {"nv", 2}, {"cell", 8}, {"node", 6}});
    lengths.insert({{"three", 3}, {"four", 4}, {"time", 2}});
    write_netcdf(path(name), lengths, contents);
  }
  Exit regrid(const std::string& flags = "--nlon 2 --nlat 1") {
    return shell("runner xgrid --input_file in.nc --output_file out.nc " + flags);
  }
  Values result(const std::string& flags = "--nlon 2 --nlat 1", const std::string& name = "f") {
    const Exit exit = regrid(flags);
    CAPTURE(exit.err);
    REQUIRE(exit.status == 0);
    return out(name);
  }
  bool has(const std::string& name) const {
    return NetcdfFile(path("out.nc")).find(name).has_value();
  }
};

std::vector<Content> octants(const std::string& form) {
  const Content field{"f", NC_DOUBLE, {"cell"}, plain.values, located};
  const Values corner_lons = picked(node_lons, octant_nodes);
  const Values corner_lats = picked(node_lats, octant_nodes);
  if (form == "ICON") {
    return {{"lon",
             NC_DOUBLE,
             {"cell"},
             in_radians(octant_lons),
             {{"units", "radian"}, {"bounds", "a"}}},
            {"lat",
             NC_DOUBLE,
             {"cell"},
             in_radians(octant_lats),
             {{"units", "radian"}, {"bounds", "b"}}},
            {"a", NC_DOUBLE, {"cell", "three"}, in_radians(corner_lons)},
            {"b", NC_DOUBLE, {"cell", "three"}, in_radians(corner_lats)},
            field};
  }
  if (form == "SCRIP") {
    const Texts degrees{{"units", "degrees"}};
    return {{"grid_center_lon", NC_DOUBLE, {"cell"}, octant_lons, degrees},
            {"grid_center_lat", NC_DOUBLE, {"cell"}, octant_lats, degrees},
            {"grid_corner_lon", NC_DOUBLE, {"cell", "three"}, corner_lons, degrees},
            {"grid_corner_lat", NC_DOUBLE, {"cell", "three"}, corner_lats, degrees},
            {"f", NC_DOUBLE, {"cell"}, plain.values}};
  }
  if (form == "UGRID") {
    return {{"mesh",
             NC_INT,
             {},
             {0},
             {{"cf_role", "mesh_topology"},
              {"node_coordinates", "b a"},
              {"face_node_connectivity", "faces"}}},
            {"a", NC_DOUBLE, {"node"}, node_lons, eastward},
            {"b", NC_DOUBLE, {"node"}, node_lats, northward},
            {"faces",
             NC_INT,
             {"cell", "four"},
             padded_nodes(1, 99),
             {},
             {{"start_index", 1}, {"_FillValue", 99}}},
            {"f", NC_DOUBLE, {"cell"}, plain.values, {{"mesh", "mesh"}, {"location", "face"}}}};
  }
  return {{"lonCell", NC_DOUBLE, {"cell"}, in_radians(octant_lons)},
          {"latCell", NC_DOUBLE, {"cell"}, in_radians(octant_lats)},
          {"lonVertex", NC_DOUBLE, {"node"}, in_radians(node_lons)},
          {"latVertex", NC_DOUBLE, {"node"}, in_radians(node_lats)},
          {"nEdgesOnCell", NC_INT, {"cell"}, {3}},
          {"verticesOnCell", NC_INT, {"cell", "four"}, padded_nodes(1, 2)},
          {"f", NC_DOUBLE, {"cell"}, plain.values}};
}

}  // namespace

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

TEST_CASE_METHOD(AnyGrid, "unless some are named, all fields are remapped", "[xgrid]") {
  save("in.nc", {},
       {lon_axis,
        lat_axis,
        plain,
        {"g", NC_DOUBLE, {"time", "y", "x"}, plain.values, {{"cell_measures", "area: cell_size"}}},
        {"cell_size", NC_DOUBLE, plane, {2}},
        {"soil", NC_BYTE, plane, {1, 2}, {{"flag_meanings", "sand clay"}}},
        {"wind_direction", NC_DOUBLE, plane, {1}, northward},
        {"zonal", NC_DOUBLE, {"y"}, {1}},
        {"date", NC_INT, {"time"}, {20270101, 20270102}}});
  const Exit exit = regrid();
  CHECK_THAT(exit.err, Says("not on the source's cells: zonal") && Says("were not named: soil"));
  CHECK(close_to(out("f"), {3.5, 5.5}));
  CHECK(close_to(out("g"), {3.5, 5.5, 3.5, 5.5}));
  CHECK(close_to(out("cell_size"), {8, 8}));
  CHECK(out("date") == Values{20270101, 20270102});
  CHECK_FALSE(has("soil"));
  CHECK_THAT(exit.err, Says("look like coordinates and were not named: wind_direction"));
  CHECK(close_to(result("--nlon 2 --nlat 1 --scalar_field cell_size", "cell_size"), {8, 8}));
  CHECK_FALSE(has("g"));
}

TEST_CASE_METHOD(AnyGrid, "a named field chooses among a file's grids", "[xgrid]") {
  save("in.nc", {},
       {lon_axis,
        lat_axis,
        plain,
        {"four", NC_DOUBLE, {"four"}, {0, 90, 180, 270}, eastward},
        {"g", NC_DOUBLE, plane, {1}},
        {"u", NC_DOUBLE, {"y", "four"}, {4, 0, 0, 0}}});
  CHECK_THAT(regrid().err, Says("not on the source's cells: u"));
  CHECK(close_to(result("--scalar_field u --nlon 4 --nlat 1", "u"), {2, 0, 0, 2}));
  CHECK_THAT(regrid("--scalar_field f,u --nlon 2 --nlat 1").err,
             Says("u is not on the grid of the other"));
}

TEST_CASE_METHOD(AnyGrid, "the data choose among a grid file's grids, and must agree with it",
                 "[xgrid]") {
  const auto points = [](const std::string& kind, double shift) {
    return std::vector<Content>{
        {kind + "LONG", NC_DOUBLE, plane, {shift, shift + 10, shift + 20, shift + 30}, eastward},
        {kind + "LAT", NC_DOUBLE, plane, {-5, -5, -5, -5, 5, 5, 5, 5}, northward}};
  };
  std::vector<Content> both = points("U", 10);
  for (const Content& content : points("T", 5)) both.push_back(content);
  save("grid.nc", {}, both);
  save("in.nc", {},
       {{"f", NC_DOUBLE, plane, plain.values, {{"coordinates", "TLONG TLAT"}}},
        {"g", NC_DOUBLE, plane, plain.values, {{"coordinates", "TLONG TLAT"}}},
        {"u", NC_DOUBLE, plane, plain.values, {{"coordinates", "ULONG ULAT"}}}});
  const std::string flags = "--input_grid grid.nc --nlon 1 --nlat 1 --lonEnd 20";
  CHECK(close_to(result(flags), {3.5}));
  CHECK_FALSE(has("u"));
  CHECK(close_to(result(flags + " --scalar_field u", "u"), {10. / 3}));

  std::vector<Content> shifted = points("V", 10);
  shifted.push_back(plain);
  save("grid.nc", {}, points("T", 5));
  save("in.nc", {}, shifted);
  CHECK_THAT(regrid(flags).err, Says("by VLONG and VLAT, 8 of its 8 cells lie elsewhere"));

  const Content region{"x", NC_DOUBLE, {"x"}, {5, 15, 345, 355}, eastward};
  save("grid.nc", {}, {region, lat_axis});
  save("in.nc", {}, {region, {"y", NC_DOUBLE, {"y"}, {45, -45}, northward}, plain});
  CHECK_THAT(regrid(flags).err, Says("its y has 45 where the grid has -45"));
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

TEST_CASE_METHOD(AnyGrid, "a cell with too little cover is missing", "[xgrid]") {
  const std::string methods = GENERATE("area: mean", "area: maximum", "area: sum");
  save("in.nc", {},
       {lon_axis,
        lat_axis,
        {"f", NC_DOUBLE, plane, {1, NAN, 1, 1, NAN, 1, 1, 1}, {{"cell_methods", methods}}}});
  for (const auto& [least, is_kept] : {std::pair("0.5", true), {"0.51", false}, {"1", false}}) {
    const Values found = result(std::string("--nlon 2 --nlat 1 --min_coverage ") + least);
    CHECK((found[0] > 0) == is_kept);
    CHECK(found[1] > 0);
  }
}

TEST_CASE_METHOD(AnyGrid, "ESMF's weights give the tool's result", "[xgrid]") {
  save("in.nc", {}, {lon_axis, lat_axis, plain});
  const Values expected = result("--nlon 3 --nlat 3 --esmf_file w.nc");
  const auto stored = [&](const char* name) { return values_in(path("w.nc"), name); };
  const Values rows = stored("row");
  const Values columns = stored("col");
  const Values weights = stored("S");
  Values found(9);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    found.at(static_cast<std::size_t>(rows[at]) - 1) +=
        weights[at] * plain.values.at(static_cast<std::size_t>(columns[at]) - 1);
  }
  CHECK(close_to(found, expected));
  CHECK(stored("src_grid_dims") == Values{4, 2});
  CHECK(close_to(stored("frac_b"), Values(9, 1)));
}

TEST_CASE_METHOD(AnyGrid, "the history has the command, without folders", "[xgrid]") {
  save("it's.nc", {}, {lon_axis, lat_axis, plain, {"", NC_NAT, {}, {}, {{"history", "earlier"}}}});
  REQUIRE(shell("runner xgrid --input_file \"$PWD/it's.nc\" --nlon 2 --nlat 1 --min_coverage 0.25 "
                "--output_file out.nc")
              .status == 0);
  const std::string history = NetcdfFile(path("out.nc")).text({}, "history");
  CHECK(history.substr(history.find("Z: ")) ==
        "Z: runner xgrid --input_file 'it'\\''s.nc' --output_file out.nc --edges straight --nlon 2 "
        "--nlat 1 --min_coverage 0.25\nearlier");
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

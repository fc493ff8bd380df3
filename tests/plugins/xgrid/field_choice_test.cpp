// Which of a file's fields are remapped, and on which of its grids.
#include "any_grid.hpp"

using namespace xgrid;
using namespace xgrid::testing;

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

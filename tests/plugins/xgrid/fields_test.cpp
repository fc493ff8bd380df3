// What the tool makes of a field's attributes and axes.
#include "proof/cell_areas.hpp"
#include "tool.hpp"

using namespace xgrid;
using namespace xgrid::testing;

TEST_CASE_METHOD(Tool, "missing, packed and summed fields keep their meaning", "[xgrid]") {
  data({plain,
        {"nans", NC_FLOAT, plane, {NAN, 2, NAN, NAN, 4, 6, NAN, NAN}, {}, {{"_FillValue", NAN}}},
        {"marked",
         NC_FLOAT,
         plane,
         {1e20, 2, 1e20, 1e20, 4, 6, 1e20, 1e20},
         {},
         {{"missing_value", 1e20}}},
        {"packed",
         NC_SHORT,
         plane,
         {-1, -2, 7, -99, -2, -2, 7, 7},
         {},
         {{"scale_factor", 0.1}, {"add_offset", 273.15}, {"_FillValue", -99}}},
        {"total", NC_DOUBLE, plane, plain.values, {{"cell_methods", "time: mean area: sum"}}},
        {"left", NC_DOUBLE, plane, {0}, {{"interp_method", "none"}}},
        {"again", NC_DOUBLE, plane, plain.values, {{"interp_method", "conserve_order2"}}}});
  remap("--scalar_field f,nans,marked,packed,total,left,again,f");
  CHECK(close_to(out("f"), {3.5, 5.5}));
  CHECK(close_to(out("again"), {3.5, 5.5}));
  CHECK(close_to(out("nans"), {4, NAN}));
  CHECK(out("marked") == Values{4, 1e20F});
  CHECK(out("packed") == Values{-2, 7});
  CHECK(close_to(out("total"), {14, 22}));
  CHECK(out("x_bnds") == Values{0, 180, 180, 360});
  const NetcdfFile file(path("out.nc"));
  CHECK_FALSE(file.find("left"));
  CHECK(file.variable("packed").type == NC_SHORT);
  CHECK(file.text(file.variable("again"), "interp_method") == "conserve_order1");
  CHECK(file.storage_of(file.variable("f")).format == NC_FORMAT_64BIT_OFFSET);
}

TEST_CASE_METHOD(Tool, "weight fields and cell measures weight the mean", "[xgrid]") {
  const Content land{"land", NC_DOUBLE, plane, {3, 1, 0, 0, 0, 0, 0, 0}};
  data({land}, "static.nc");
  data({plain,
        {"g", NC_DOUBLE, plane, plain.values, {{"cell_measures", "area: land"}}},
        {"", NC_NAT, {}, {}, {{"associated_files", "sea: none.nc land: static.nc"}}}});
  remap("--scalar_field f,g");
  CHECK(close_to(out("f"), {3.5, 5.5}));
  CHECK(close_to(out("g"), {1.25, 0}));
  remap("--scalar_field f --weight_file static --weight_field land");
  CHECK(close_to(out("f"), {1.25, 0}));
  CHECK_THAT(run("--scalar_field f,g --weight_file static --weight_field land").err,
             Says("weight_field is not applied"));
  CHECK(close_to(out("f"), {3.5, 5.5}));
  CHECK(close_to(out("g"), {1.25, 0}));
}

TEST_CASE_METHOD(Tool, "a volume comes before an area, and target_grid counts the area",
                 "[xgrid]") {
  const double cell = earth_area_m2 / 8;
  data({{"wet", NC_DOUBLE, plane, {cell, cell / 2, cell, cell, 0, cell / 2, cell, cell}},
        {"volume", NC_DOUBLE, {"z", "y", "x"}, {3, 1, 1, 1, 0, 0, 1, 1}},
        {"deep",
         NC_DOUBLE,
         {"z", "y", "x"},
         plain.values,
         {{"cell_measures", "area: wet volume: volume"}}},
        {"flat", NC_DOUBLE, plane, {1, 2, NAN, 4, 5, 6, 7, 10}, {{"cell_measures", "area: wet"}}}});
  remap("--scalar_field deep,flat --target_grid");
  CHECK(close_to(out("deep"), {1.25, 5.5, 1.25, 5.5, 1.25, 5.5}));
  CHECK(close_to(out("flat"), {2.5 * 0.5, 7}));
}

TEST_CASE_METHOD(Tool, "a measure that is kept elsewhere is left out, unless it is named",
                 "[xgrid]") {
  data({{"volcello", NC_DOUBLE, plane, {3, 1, 1, 1, 0, 0, 1, 1}}}, "fx.nc");
  data({{"f",
         NC_DOUBLE,
         plane,
         plain.values,
         {{"cell_measures", "area: areacello volume: volcello"}}},
        {"", NC_NAT, {}, {}, {{"external_variables", "areacello volcello"}}}});
  CHECK_THAT(run("--scalar_field f").err, Says("f is not weighted by volcello"));
  CHECK(close_to(out("f"), {3.5, 5.5}));
  CHECK(text("f", "cell_measures").empty());
  remap("--scalar_field f --weight_file fx --weight_field volcello");
  CHECK(close_to(out("f"), {1.25, 5.5}));
}

TEST_CASE_METHOD(Tool, "cell_methods say how cells combine", "[xgrid]") {
  const auto [methods, expected] = GENERATE(table<std::string, Values>(
      {{"lat: lon: sum", {14, 14}},
       {"z:sum y:sum x:sum time: mean", {14, 14}},
       {"area: maximum", {6, 7}},
       {"time: maximum longitude: latitude: Minimum", {1, 3}},
       {"area: mean where land time: sum (comment: area: sum)", {3.5, 14. / 3}},
       {"time: mean (comment: area: sum)", {3.5, 14. / 3}}}));
  CAPTURE(methods);
  data({{"f", NC_DOUBLE, plane, {1, 2, 3, 4, 5, 6, 7, NAN}, {{"cell_methods", methods}}}});
  remap("--scalar_field f --check_conserve");
  CHECK(close_to(out("f"), expected));
}

TEST_CASE_METHOD(Tool, "a statistic that cannot be remapped is refused", "[xgrid]") {
  data({{"f", NC_DOUBLE, plane, {1}, {{"cell_methods", "area: median"}}},
        {"g", NC_DOUBLE, plane, {1}, {{"cell_methods", "y: sum x: point"}}}});
  CHECK_THAT(run("--scalar_field f").err, Says("the median of a cell does not follow"));
  CHECK_THAT(run("--scalar_field g").err, Says("differ between its two horizontal axes"));
}

TEST_CASE_METHOD(Tool, "hybrid levels keep their terms, and a stale mapping goes", "[xgrid]") {
  data({{"z",
         NC_DOUBLE,
         {"z"},
         {1, 2, 3},
         {{"axis", "Z"}, {"formula_terms", "b: b p0: p0 ps: f"}, {"bounds", "z_bnds"}}},
        {"z_bnds", NC_DOUBLE, {"z", "nv"}, {0}, {{"formula_terms", "b: b_bnds"}}},
        {"b", NC_DOUBLE, {"z"}, {0, 0.5, 1}},
        {"b_bnds", NC_DOUBLE, {"z", "nv"}, {0, 1, 2, 3, 4, 5}},
        {"p0", NC_DOUBLE, {}, {1e5}},
        {"pole", NC_INT, {}, {0}, {{"grid_mapping_name", "rotated_latitude_longitude"}}},
        {"t", NC_DOUBLE, {"z", "y", "x"}, {1}, {{"grid_mapping", "pole"}}},
        plain});
  remap("--scalar_field t --KlevelBegin 2 --weight_field t");
  CHECK(out("b") == Values{0.5, 1});
  CHECK(out("b_bnds") == Values{2, 3, 4, 5});
  CHECK(out("p0") == Values{1e5});
  CHECK(close_to(out("f"), {3.5, 5.5}));
  CHECK(text("t", "grid_mapping").empty());
}

TEST_CASE_METHOD(Tool, "what lies on no cells is copied, even if nothing else is left", "[xgrid]") {
  data({{"bk", NC_FLOAT, {"z"}, {0, 0.5, 1}, {{"interp_method", "none"}}},
        {"time_bnds", NC_DOUBLE, {"time", "nv"}, {5, 15, 15, 25, 25, 35}},
        {"x", NC_DOUBLE, {"x"}, {1}, {{"axis", "X"}, {"bounds", "x_bnds"}}},
        {"x_bnds", NC_DOUBLE, {"x", "nv"}, {1}},
        {"left", NC_DOUBLE, plane, {0}, {{"interp_method", "NONE"}}},
        plain});
  const std::string more = GENERATE("", ",f,x,x_bnds");
  for (const char* weights : {"written", "read"}) {
    CAPTURE(more, weights);
    remap("--remap_file w --LstepBegin 3 --scalar_field bk,time_bnds,left" + more);
    CHECK(out("bk") == Values{0, 0.5, 1});
    CHECK(out("time_bnds") == Values{25, 35});
    CHECK_FALSE(NetcdfFile(path("out.nc")).find("left"));
  }
}

TEST_CASE_METHOD(Tool, "levels and times are selected and streamed, with their bounds", "[xgrid]") {
  Values counted;
  for (int slice = 0; slice < 9; ++slice) counted.insert(counted.end(), 8, slice);
  data({plain,
        {"time", NC_DOUBLE, {"time"}, {10, 20, 30}, {{"bounds", "time_bnds"}}},
        {"time_bnds", NC_DOUBLE, {"time", "nv"}, {5, 15, 15, 25, 25, 35}},
        {"z", NC_INT, {"z"}, {1000, 500, 200}, {{"axis", "Z"}}},
        {"t", NC_DOUBLE, {"time", "z", "y", "x"}, counted}});
  const std::string chunk = GENERATE("1", "2", "99");
  remap(
      "--scalar_field t,f --KlevelBegin 2 --LstepBegin 2 --LstepEnd 3 --standard_dimension "
      "--format netcdf4 --deflation 3 --slices " +
      chunk);
  CHECK(close_to(out("t"), {4, 4, 5, 5, 7, 7, 8, 8}));
  CHECK(close_to(out("f"), {3.5, 5.5}));
  CHECK(out("z") == Values{500, 200});
  CHECK(out("time_bnds") == Values{15, 25, 25, 35});
  CHECK(out("lon") == Values{90, 270});
  const NetcdfFile file(path("out.nc"));
  CHECK(file.storage_of(file.variable("t")).deflation == 3);
}

TEST_CASE_METHOD(Tool, "a file as xarray saves it becomes a sound classic one", "[xgrid]") {
  data({{"z", NC_INT64, {"z"}, {1, 2, 3}, {{"units", "days since 2000-01-01"}}},
        {"x", NC_SHORT, {"x"}, {1}, {{"units", "km"}}, {{"scale_factor", 0.5}}},
        {"height", NC_DOUBLE, {}, {2}},
        {"geolon", NC_DOUBLE, plane, {0}},
        {"f",
         NC_BYTE,
         {"z", "y", "x"},
         {100, -56},
         {{"_Unsigned", "true"}, {"coordinates", "geolon height"}}}},
       "in.nc", NC_NETCDF4);
  remap("--scalar_field f --LstepBegin 3 --format classic --debug --maxxgrid 1");
  CHECK(out("f") == Values{150 - 256, 150 - 256});
  CHECK(out("z") == Values{3});
  const NetcdfFile file(path("out.nc"));
  CHECK(file.text(file.variable("f"), "coordinates") == "height");
  CHECK(file.text(file.variable("x"), "units") == "degrees_E");
  CHECK(file.numbers(file.variable("x"), "scale_factor").empty());
}

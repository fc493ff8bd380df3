// What the tool makes of a field's attributes and axes.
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
  CHECK(out("packed") == Values{-1, 7});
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
  remap("--scalar_field f,g --weight_file static --weight_field land");
  CHECK(close_to(out("f"), {1.25, 0}));
  CHECK(close_to(out("g"), {1.1, 0}));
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

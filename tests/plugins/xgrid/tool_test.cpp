// The tool on files. It runs on the GPU where there is one.
#include "netcdf_files.hpp"

#include <set>

using namespace xgrid;
using namespace xgrid::testing;

namespace {

const std::vector<std::string> plane{"y", "x"};

// Four columns and two rows of equal cells, remapped to a western and an eastern half.
struct Tool : Sandbox {
  Tool() {
    write_lat_lon_mosaic(*this, "grid", {0, 45, 90, 135, 180, 225, 270, 315, 0},
                         {-90, -45, 0, 45, 90});
  }

  void data(const std::vector<Content>& contents, const std::string& name = "in.nc",
            int mode = NC_64BIT_OFFSET) const {
    write_netcdf(path(name), {{"x", 4}, {"y", 2}, {"z", 3}, {"time", 3}, {"nv", 2}}, contents,
                 mode);
  }
  Exit run(const std::string& flags, const std::string& target = "--nlon 2 --nlat 1") {
    return shell("runner xgrid --input_mosaic grid.nc --input_file in --output_file out " + target +
                 " " + flags);
  }
  void remap(const std::string& flags, const std::string& target = "--nlon 2 --nlat 1") {
    const Exit exit = run(flags, target);
    CAPTURE(exit.err);
    REQUIRE(exit.status == 0);
  }
  Values out(const std::string& name) const { return values_in(path("out.nc"), name); }
  std::set<fs::path> listing() const { return {fs::directory_iterator(path()), {}}; }
};

const Content plain{"f", NC_DOUBLE, plane, {1, 2, 3, 4, 5, 6, 7, 8}};

}  // namespace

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

TEST_CASE_METHOD(Tool, "tiles that do not belong together are refused", "[xgrid]") {
  const auto write_tile = [&](int tile, double day, int label) {
    write_netcdf(path("in.tile" + std::to_string(tile) + ".nc"), {{"x", 2}, {"y", 2}, {"time", 1}},
                 {{"time", NC_DOUBLE, {"time"}, {day}},
                  {"f", NC_DOUBLE, {"time", "y", "x"}, {1}},
                  {"", NC_NAT, {}, {}, {{"grid_tile", std::to_string(label)}}}});
  };
  for (int tile = 1; tile <= 6; ++tile) write_tile(tile, 0, tile);
  const std::string tool =
      "runner xgrid cpu --cube 2 --input_file in --scalar_field f --write_mosaic C2";
  REQUIRE(shell(tool).status == 0);
  write_tile(3, 365, 3);
  CHECK_THAT(shell(tool).err, Says("in.tile3.nc: f has other times or levels"));
  write_tile(3, 0, 2);
  CHECK_THAT(shell(tool).err, Says("its grid_tile attribute is 2"));
  write("C2.tile4.nc", read("C2.tile3.nc"));
  CHECK_THAT(shell("runner xgrid cpu --output_mosaic C2.nc").err, Says("do not join up"));
}

TEST_CASE_METHOD(Tool, "rows may run southward, and a region across the date line", "[xgrid]") {
  data({plain});
  write_lat_lon_mosaic(*this, "flipped", {170, 175, 180, -175, -170}, {60, 30, 0, -30, -60});
  remap("--scalar_field f", "--output_mosaic flipped.nc");
  CHECK(close_to(out("f"), {6, 7, 2, 3}));
  const Exit exit =
      run("--scalar_field f --check_conserve", "--nlon 1 --nlat 1 --lonBegin -10 --lonEnd 10");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("5.55556% of the source and 100% of the target"));
  CHECK(close_to(out("f"), {4.5}));
}

TEST_CASE_METHOD(Tool, "a target cell outside the source is missing", "[xgrid]") {
  write_lat_lon_mosaic(*this, "grid", {0, 10, 20, 30, 40, 50, 60, 70, 90}, {-90, -45, 0, 45, 90});
  data({{"f", NC_DOUBLE, plane, {3}}});
  remap("--scalar_field f");
  CHECK(close_to({out("f")[0]}, {3}));
  CHECK(out("f")[1] == -1e20);
  remap("--scalar_field f --target_grid");
  CHECK(close_to({out("f")[0]}, {1.5}));
  // Only the cube's first two faces and its polar ones reach that far.
  write("w.tile4.nc", "left over");
  CHECK(shell("runner xgrid --input_mosaic grid.nc --output_cube 2 --remap_file w").status == 0);
  CHECK(fs::exists(path("w.tile2.nc")));
  CHECK_FALSE(fs::exists(path("w.tile4.nc")));
  CHECK_THAT(run("--scalar_field f --remap_file w", "--output_cube 2").out,
             Says("weights_read  1"));
}

TEST_CASE_METHOD(Tool, "a remap file is read again, unless it is for other grids", "[xgrid]") {
  data({plain});
  const std::string flags = "--scalar_field f --remap_file w.nc";
  CHECK_THAT(run(flags, "--nlon 3 --nlat 2").out, Says("weights_read  0"));
  const Values computed = out("f");
  const std::string weights = read("w.nc");
  CHECK_THAT(run(flags, "--nlon 3 --nlat 2").out, Says("weights_read  1"));
  CHECK(out("f") == computed);
  for (const char* other : {"--nlon 2 --nlat 2", "--nlon 3 --nlat 3",
                            "--nlon 3 --nlat 2 --lonBegin -180 --lonEnd 180"}) {
    const Exit exit = run(flags, other);
    CHECK(exit.status == 1);
    CHECK_THAT(exit.err, Says("w.nc is not the remap file of grid.nc and the"));
  }
  CHECK(read("w.nc") == weights);
  CHECK(out("f") == computed);
}

TEST_CASE_METHOD(Tool, "an experiment does not read the weights that it wrote itself", "[xgrid]") {
  data({plain});
  write("study.yaml", R"(plugin: xgrid
variants: ["cpu.*"]
params: {input_mosaic: grid.nc, input_file: in, scalar_field: f, nlon: 2, nlat: 1, remap_file: w,
         output_file: "out{case}"}
measure: {max_samples: 1})");
  fs::create_directory(path("elsewhere"));
  for (const std::string operation : {"both", "apply"}) {
    REQUIRE(shell("cd elsewhere && runner ../study.yaml -o ../out.h5 --force").status == 0);
    CHECK(results().cases.get<assay::host::Texts>("operation") == assay::host::Texts(2, operation));
    CHECK(close_to(values_in(path("out1.nc"), "f"), {3.5, 5.5}));
  }
  // No parameter is the path of the data, and yet a change to it is noticed.
  CHECK(shell("runner study.yaml -o out.h5 --resume").status == 0);
  CHECK_THAT(shell("echo >>in.nc; runner study.yaml -o out.h5 --resume").err,
             Says("the input file in.nc has changed"));
}

TEST_CASE_METHOD(Tool, "a cube written as a mosaic is the same grid, and takes order 2",
                 "[xgrid]") {
  const std::string flags = " --nlon 9 --nlat 5 --interp_method conserve_order2 --remap_file ";
  REQUIRE(shell("runner xgrid --cube 3 --write_mosaic c/C3" + flags + "a").status == 0);
  REQUIRE(shell("runner xgrid --input_mosaic c/C3.nc" + flags + "b").status == 0);
  for (const char* name : {"tile2_cell", "xgrid_area", "tile1_distance"}) {
    CHECK(values_in(path("a.nc"), name) == values_in(path("b.nc"), name));
  }
  // A field may ask for order 2 by itself, and weights stored for order 1 still serve it.
  for (int tile = 1; tile <= 6; ++tile) {
    const Values values{1, 2, 4, 8, 1.0 * tile};
    write_netcdf(path("in.tile" + std::to_string(tile) + ".nc"), {{"x", 3}, {"y", 3}},
                 {{"f", NC_DOUBLE, plane, values},
                  {"g", NC_DOUBLE, plane, values, {{"interp_method", "conserve_order2"}}}});
  }
  const std::string tool =
      "runner xgrid --cube 3 --input_file in --output_file out --nlon 9 --nlat 5";
  REQUIRE(shell(tool + " --scalar_field f --interp_method conserve_order2").status == 0);
  const Values second = out("f");
  REQUIRE(shell(tool + " --scalar_field f --remap_file first").status == 0);
  const Values first = out("f");
  REQUIRE(shell(tool + " --scalar_field f,g --remap_file first").status == 0);
  CHECK(first != second);
  CHECK(close_to(out("f"), first));
  CHECK(close_to(out("g"), second));
}

TEST_CASE_METHOD(Tool, "check_conserve fails when global grids lose area", "[xgrid]") {
  const std::string tool = "runner xgrid --cube 8 --remap_file w --sliver_threshold ";
  const Exit lossy = shell(tool + "0.01 --check_conserve");
  CHECK(lossy.status == 1);
  CHECK_THAT(lossy.err, Says("both grids cover the sphere, yet"));
  CHECK_FALSE(fs::exists(path("w.nc")));
  CHECK(shell(tool + "0.01").status == 0);
  CHECK(shell(tool + "0 --check_conserve").status == 0);
}

TEST_CASE_METHOD(Tool, "a file that is cut short anywhere is refused", "[xgrid]") {
  const int mode = GENERATE(NC_CLOBBER, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4);
  const bool records = GENERATE(false, true);
  data({{"z", NC_SHORT, {"z"}, {1}, {{"units", "m"}}},
        {"odd", NC_SHORT, {records ? "time" : "z"}, {1}},
        {"f", NC_DOUBLE, {records ? "time" : "z", "y", "x"}, {1}}},
       "in.nc", mode);
  const std::string whole = read("in.nc");
  CHECK_NOTHROW(NetcdfFile(path("in.nc")));
  for (const std::size_t length :
       {whole.size() - 1, whole.size() / 2, std::size_t{50}, std::size_t{9}}) {
    CHECK_THROWS_WITH(NetcdfFile(write("cut.nc", whole.substr(0, length))),
                      Says("cut.nc: ") && Says("truncated"));
  }
}

TEST_CASE_METHOD(Tool, "a job that cannot be done says why, and leaves no trace", "[xgrid]") {
  Values late(24, 1);
  late.back() = INFINITY;
  data({plain,
        {"turned", NC_DOUBLE, {"x", "y"}, {1}},
        {"late", NC_DOUBLE, {"time", "y", "x"}, late},
        {"tiny", NC_BYTE, plane, {100}, {{"cell_methods", "area: sum"}}},
        {"lost", NC_DOUBLE, plane, {1}, {{"cell_measures", "area: sea"}}}});
  write_lat_lon_mosaic(*this, "odd", {0, 10, 20, 30}, {0, 1, 2});
  write_lat_lon_mosaic(*this, "far", {0, 10, 20}, {0, 50, 100});
  write("out.nc", "earlier");
  write("text.nc", "not netCDF at all");
  const std::string job =
      "--input_mosaic grid.nc --nlon 2 --nlat 1 --remap_file w --input_file in ";
  const std::string field = job + "--output_file out --scalar_field ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {field + "absent", "in.nc: it has no variable 'absent'"},
      {field + "turned", "turned has 2 x 4 cells, but its tile of grid.nc has 4 x 2"},
      {field + "late --slices 1 --format netcdf4", "late is infinite in cell (4, 2)"},
      {field + "late --LstepEnd 4", "select 1 to 4, but time runs from 1 to 3"},
      {field + "tiny", "cannot write tiny"},
      {field + "lost", "the cell measure sea"},
      {field + "f --weight_field late", "late cannot weight f"},
      {field + "f --interp_method conserve_order2", "needs a cubed sphere"},
      {job + "--scalar_field f", "in.nc is an input, and would be overwritten"},
      {job + "--scalar_field f --output_file w", "two outputs"},
      {job, "input_file needs scalar_field"},
      {"--input_mosaic none.nc --output_cube 2", "none.nc: cannot open it: No such file"},
      {"--output_mosaic text.nc", "text.nc: cannot open it"},
      {"--output_mosaic in.nc", "in.nc: it is not a mosaic"},
      {"--output_mosaic odd.nc", "odd_tile.nc: a supergrid has an even number"},
      {"--output_mosaic far.nc", "latitude 100"},
      {"--output_mosaic grid.nc --nlon 4", "gives the target"},
      {"--lonBegin 170 --lonEnd -170", "170 to 190"},
      {"--cube 2 --great_circle_algorithm --interp_method conserve_order2", "great-circle"},
      {"--interp_method bilinear", "bilinear is not supported"},
      {"--u_field u --v_field v", "u_field is not supported"},
      {"--extrapolate", "extrapolate is not supported"}};
  shell("true");
  const std::set<fs::path> before = listing();
  for (const auto& [flags, cause] : cases) {
    CAPTURE(flags);
    const Exit exit = shell("runner xgrid cpu " + flags);
    CHECK(exit.status == 1);
    CHECK_THAT(exit.err, Says(cause));
    CHECK(listing() == before);
  }
  CHECK(read("out.nc") == "earlier");
}

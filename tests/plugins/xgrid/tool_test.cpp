// The tool's grids and weight files, and what it refuses.
#include "tool.hpp"

using namespace xgrid;
using namespace xgrid::testing;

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
    CHECK_THAT(exit.err, Says("w.nc does not fit grid.nc and the"));
  }
  const Exit clash = shell(
      "runner xgrid --input_mosaic grid.nc --input_file in --nlon 3 --nlat 2 --output_file w " +
      flags);
  CHECK_THAT(clash.err, Says("would replace an input, w.nc"));
  CHECK(read("w.nc") == weights);
  CHECK(out("f") == computed);
}

TEST_CASE_METHOD(Tool, "an experiment does not read the weights that it wrote itself", "[xgrid]") {
  data({plain});
  write("study.yaml", R"(plugin: xgrid
variants: ["cpu.*"]
params: {input_mosaic: grid.nc, input_file: in, scalar_field: f, nlon: 2, nlat: 1, remap_file: w,
         output_file: "out{case}"}
measure: {max_samples: 1, disturbed: keep})");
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

TEST_CASE_METHOD(Tool, "only a job on large grids names its stages", "[xgrid]") {
  const std::string tool = "runner xgrid cpu --input_mosaic grid.nc --nlat 2000 --nlon ";
  CHECK(shell(tool + "2").err.empty());
  CHECK_THAT(shell(tool + "2500").err, Says("finding the overlaps\nxgrid: verifying the overlaps"));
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
  write_lat_lon_mosaic(*this, "far", {0, 10, 20}, {0, 100, 120});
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
      {job + "--scalar_field f", "would replace an input, ./in.nc"},
      {job + "--scalar_field f --output_file w", "two outputs"},
      {job + "--output_file out", "the cell measure sea"},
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

// Grids and files as models and archives have them.
#include "tool.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace xgrid;
using namespace xgrid::testing;

namespace {

Values steps(double first, double last, double step) {
  Values values;
  for (int count = 0; first + count * step <= last; ++count) values.push_back(first + count * step);
  return values;
}

const std::map<std::string, std::string> summed{{"cell_methods", "area: sum"}};

}  // namespace

TEST_CASE_METHOD(Tool, "data go where their own axes say", "[xgrid]") {
  const auto with_axes = [&](const Values& lons, const Values& lats, const char* style = "axis") {
    data({{"x", NC_DOUBLE, {"x"}, lons, {{"units", "degrees_east"}, {style, "X"}}},
          {"y", NC_DOUBLE, {"y"}, lats, {{"units", "degrees_north"}, {style, "Y"}}},
          plain});
  };
  with_axes({-135, -45, 45, 135}, {45, -45});
  remap("--scalar_field f", "--nlon 4 --nlat 2");
  CHECK(close_to(out("f"), {7, 8, 5, 6, 3, 4, 1, 2}));
  with_axes({1, 2, 3, 4}, {1, 2}, "cartesian_axis");
  remap("--scalar_field f", "--nlon 4 --nlat 2");
  CHECK(close_to(out("f"), plain.values));
  for (const Values& others : {Values{0, 90, 180, 270}, Values{10, 20, 30, 40}}) {
    with_axes(others, {-45, 45});
    CHECK_THAT(run("--scalar_field f").err, Says("in.nc: it is not on grid.nc: its x has centres"));
  }
}

TEST_CASE_METHOD(Tool, "rows are found by any latitudes, also with a halo", "[xgrid]") {
  write_lat_lon_mosaic(*this, "grid", steps(0, 480, 60), steps(-60, 60, 30));
  data({{"lat", NC_DOUBLE, {"y"}, {30, -30}, {{"units", GENERATE("degrees", "")}}},
        {"x", NC_DOUBLE, {"x"}, {60, 180, 300, 60}, {{"units", "degrees_east"}}},
        {"f", NC_DOUBLE, plane, {1, 1, 1, 1, 2, 2, 2, 2}, {{"coordinates", "lat"}}}});
  remap("--scalar_field f", "--nlon 1 --nlat 2");
  CHECK(close_to(out("f"), {2, 1}));
}

TEST_CASE_METHOD(Tool, "data without coordinates need a source grid that has been named",
                 "[xgrid]") {
  data({plain});
  data({plain}, "cubed.tile1.nc");
  CHECK_THAT(shell("runner xgrid --input_file in --nlon 2 --nlat 1").err,
             Says("name its grid with input_grid, input_mosaic or cube"));
  CHECK_THAT(shell("runner xgrid --input_file cubed --nlon 2 --nlat 1").err,
             Says("say which grid they are on"));
  CHECK_THAT(shell("runner xgrid cpu --nlon 1 --nlat 1").out, Says("overlaps      13824"));
}

TEST_CASE_METHOD(Tool, "a nest counts in place of its parent", "[xgrid]") {
  write_mosaic_of(
      *this, "grid",
      {{steps(0, 360, 45), steps(-90, 90, 45)}, {steps(0, 90, 11.25), steps(0, 90, 22.5)}});
  data({plain, {"total", NC_DOUBLE, plane, {1}, summed}}, "in.tile1.nc");
  data({{"f", NC_DOUBLE, plane, {9}}, {"total", NC_DOUBLE, plane, {0.125}, summed}}, "in.tile2.nc");
  remap("--scalar_field f,total --target_grid");
  CHECK(close_to(out("f"), {4.5, 5.5}));
  CHECK(close_to(out("total"), {4, 4}));

  write_mosaic_of(
      *this, "grid",
      {{steps(0, 360, 45), steps(-90, 90, 45)}, {steps(0, 45, 5.625), steps(0, 90, 22.5)}});
  for (const char* tile : {"in.tile1.nc", "in.tile2.nc"})
    data({{"f", NC_DOUBLE, plane, {1}}}, tile);
  remap("--scalar_field f --target_grid", "--nlon 8 --nlat 2");
  CHECK(close_to(out("f"), Values(16, 1)));
}

TEST_CASE_METHOD(Tool, "a repeated column counts once, whichever copy has the data", "[xgrid]") {
  const Values values = GENERATE(Values{4, 1, 2, 3, 4, 1}, Values{NAN, 1, 2, 3, 4, NAN},
                                 Values{4, 1, 2, 3, NAN, NAN}, Values{0, 1, 2, 3, 4, 0});
  write_lat_lon_mosaic(*this, "grid", steps(-90, 450, 45), {0, 30, 60});
  write_netcdf(path("in.nc"), {{"x", 6}, {"y", 1}},
               {{"f", NC_DOUBLE, plane, values}, {"total", NC_DOUBLE, plane, values, summed}});
  remap("--scalar_field f,total --target_grid --latBegin 0 --latEnd 60");
  CHECK(close_to(out("f"), {1.5, 3.5}));
  CHECK(close_to(out("total"), {3, 7}));
  CHECK(shell("runner xgrid --cube 4 --output_mosaic grid.nc").status == 0);
}

TEST_CASE_METHOD(Tool, "a twisted cell may hold no data", "[xgrid]") {
  Values lons;
  for (int row = 0; row < 5; ++row) assay::host::append(lons, steps(0, 40, 5));
  lons[2 * 9 + 2] += 14;  // Past the next corner.
  write_mosaic_of(*this, "grid", {{lons, steps(0, 20, 5), 9}});
  data({plain, {"wet", NC_DOUBLE, plane, {NAN, NAN, 3, 4, NAN, NAN, 3, 4}}});
  const std::string target = "--nlon 4 --nlat 1 --lonEnd 40 --latBegin 0 --latEnd 20";
  remap("--scalar_field wet", target);
  CHECK(close_to(out("wet"), {-1e20, -1e20, 3, 4}, 1e-33));
  CHECK_THAT(run("--scalar_field f", target).err,
             Says("f has a value in cell (2, 1) of grid.nc, which crosses itself"));
}

TEST_CASE_METHOD(Tool, "rows that are centred on the poles end there", "[xgrid]") {
  data({plain});
  remap("--scalar_field f", "--nlon 1 --nlat 3 --latBegin -135 --latEnd 135");
  CHECK(close_to(out("f"), {2.5, 4.5, 6.5}));
  CHECK(out("y") == Values{-90, 0, 90});
  CHECK(out("y_bnds") == Values{-90, -45, -45, 45, 45, 90});
  CHECK_THAT(run("--scalar_field f", "--nlon 1 --nlat 9 --latBegin -135 --latEnd 135").err,
             Says("a whole row beyond a pole"));

  fs::rename(path("out.nc"), path("in.nc"));
  write_lat_lon_mosaic(*this, "grid", {0, 180, 360}, steps(-135, 135, 45));
  remap("--scalar_field f", "--nlon 1 --nlat 1");
  CHECK(close_to(out("f"), {4.5}));
}

TEST_CASE_METHOD(Tool, "other endings are kept, and fregrid's idle flags accepted", "[xgrid]") {
  const std::string ending = GENERATE(".nc4", ".cdf");
  data({plain}, "in" + ending);
  remap(
      "--scalar_field none --center_y --symmetry --grid_type AGRID --finer_step 0 --scalar_field "
      "f");
  CHECK(close_to(out("f"), {3.5, 5.5}));
  remap("--scalar_field f --input_file in" + ending + " --output_file kept" + ending);
  CHECK(fs::exists(path("kept" + ending)));
}

TEST_CASE_METHOD(Tool, "weights that are wrong only at a pole are repaired", "[xgrid]") {
  const std::string job =
      "runner xgrid --cube 12 --stretch_factor 2.5 --target_lon 262 --target_lat 32 --remap_file "
      "w ";
  REQUIRE(shell(job + "--interp_method conserve_order2").status == 0);
  const std::string apply = job + "--interp_method conserve_order2 --operation apply";
  const auto field_error = [](const Exit& exit) {
    return exit.out.substr(exit.out.find("field_error"));
  };
  const std::string sound = field_error(shell(apply));
  const auto spoil_row = [&](double row) {
    const Values cells = values_in(path("w.nc"), "tile2_cell");
    Values areas = values_in(path("w.nc"), "xgrid_area");
    for (std::size_t index = 0; index < areas.size(); ++index) {
      if (cells[2 * index + 1] != row) continue;
      areas[index] *= 0.8;
      break;
    }
    int file = 0;
    int id = 0;
    REQUIRE(nc_open(path("w.nc").c_str(), NC_WRITE, &file) == NC_NOERR);
    CHECK(nc_inq_varid(file, "xgrid_area", &id) == NC_NOERR);
    CHECK(nc_put_var_double(file, id, areas.data()) == NC_NOERR);
    REQUIRE(nc_close(file) == NC_NOERR);
  };
  spoil_row(1);
  const Exit repaired = shell(apply);
  CHECK_THAT(repaired.err, Says("w.nc is for these grids, but wrong at a pole"));
  CHECK(field_error(repaired) == sound);
  spoil_row(12);
  CHECK_THAT(shell(apply).err, Says("w.nc does not fit") && Says("--operation both"));
}

TEST_CASE_METHOD(Tool, "a file opens without locks, but not while it is being written", "[xgrid]") {
  data({plain}, "in.nc", NC_NETCDF4);
  const std::string job =
      "runner xgrid --input_mosaic grid.nc --input_file in --scalar_field f --output_cube 1 "
      "--output_file out";
  const std::string untouched = "unset HDF5_USE_FILE_LOCKING; ";  // This process has set it.
  const std::string no_locks = "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./no_locks.so ";
  fs::copy(bin_folder() / "fixtures/libraries/libno_locks.so", path("no_locks.so"));
  CHECK(shell(untouched + no_locks + job).status == 0);
  CHECK_THAT(shell("HDF5_USE_FILE_LOCKING=TRUE " + no_locks + job).err,
             Says("a lock that cannot be had"));

  const int writer = open(path("in.nc").c_str(), O_RDWR | O_CLOEXEC);
  REQUIRE(flock(writer, LOCK_EX) == 0);
  CHECK_THAT(shell(untouched + job).err, Says("another program is still writing it"));
  close(writer);
}

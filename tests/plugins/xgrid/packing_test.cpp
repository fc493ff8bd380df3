// Missing values and stored numbers, on the way in and on the way out.
#include "tool.hpp"

#include <regex>

using namespace xgrid;
using namespace xgrid::testing;

TEST_CASE_METHOD(Tool, "what CF calls missing is left out of a mean", "[xgrid]") {
  const Values flagged{10, 120, 30, 30, 20, 120, -5, 30};
  const std::map<std::string, double> halves{{"scale_factor", 0.5}};
  data({{"range", NC_SHORT, plane, flagged, {}, {}, {0, 100}},
        {"limits", NC_FLOAT, plane, flagged, {}, {{"valid_min", 0}, {"valid_max", 100}}},
        {"packed", NC_SHORT, plane, flagged, {}, halves, {0, 100}},
        {"unpacked",
         NC_SHORT,
         plane,
         flagged,
         {},
         {{"scale_factor", 0.01}, {"valid_min", 0.1}, {"valid_max", 0.3}}},
        {"unsigned",
         NC_BYTE,
         plane,
         {10, -2, 30, 30, 20, -2, -2, 30},
         {{"_Unsigned", "true"}},
         {},
         {0, -6}},
        {"unwritten",
         NC_FLOAT,
         plane,
         {10, NC_FILL_FLOAT, 30, 30, 20, NC_FILL_FLOAT, NC_FILL_FLOAT, 30}},
        {"advised", NC_FLOAT, plane, flagged, {{"time_avg_info", "average_DT"}}, {}, {0, 100}},
        {"total", NC_SHORT, plane, {60}, {{"cell_methods", "area: sum"}}, {}, {0, 100}}});
  remap("--scalar_field range,limits,packed,unpacked,unsigned,unwritten,advised,total");
  for (const char* name : {"range", "limits", "packed", "unpacked", "unsigned", "unwritten"}) {
    CAPTURE(name);
    CHECK(out(name) == Values{15, 30});
  }
  CHECK(out("advised") == Values{67.5, 21.25});
  CHECK(numbers("range", "valid_range") == Values{0, 100});
  CHECK(out("total") == Values{240, 240});
  CHECK(numbers("total", "valid_range").empty());
}

TEST_CASE_METHOD(Tool, "a fill value of 64 bits keeps them all", "[xgrid]") {
  data({{"f", NC_INT64, plane, {1}}}, "in.nc", NC_NETCDF4);
  constexpr long long fill = NC_FILL_INT64;
  const std::vector<long long> values{fill, 2, fill, fill, 4, 6, fill, fill};
  int file = 0;
  REQUIRE(nc_open(path("in.nc").c_str(), NC_WRITE, &file) == NC_NOERR);
  CHECK(nc_put_var_longlong(file, 0, values.data()) == NC_NOERR);
  const char* attribute = GENERATE("missing_value", "unrelated");
  CHECK(nc_put_att_longlong(file, 0, attribute, NC_INT64, 1, &fill) == NC_NOERR);
  REQUIRE(nc_close(file) == NC_NOERR);
  remap("--scalar_field f");
  const NetcdfFile written(path("out.nc"));
  const Variable f = written.variable("f");
  std::vector<long long> results(2);
  REQUIRE(nc_get_var_longlong(written.id(), f.id, results.data()) == NC_NOERR);
  CHECK(results == std::vector{4LL, fill});
  CHECK(written.exact_numbers(f, attribute[0] == 'm' ? attribute : "_FillValue").at(0) == fill);
}

TEST_CASE_METHOD(Tool, "an empty cell is marked as missing, and no other is", "[xgrid]") {
  write_lat_lon_mosaic(*this, "grid", {0, 15, 30, 45, 60, 75, 90, 105, 120}, {-90, -45, 0, 45, 90});
  data({plain,
        {"small", NC_BYTE, plane, {7}},
        {"full", NC_BYTE, plane, {NC_FILL_BYTE}},
        {"astride", NC_SHORT, plane, {-1, 1, -1, 1, -1, 1, -1, 2}, {}, {{"_FillValue", 0}}}});
  remap("--scalar_field f,small,astride");
  CHECK(close_to(out("f"), {4.5, -1e20}, 1e-30));
  CHECK(numbers("f", "_FillValue") == Values{-1e20});
  CHECK(out("small") == Values{7, numbers("small", "missing_value").at(0)});
  CHECK(out("astride") == Values{1, 0});

  CHECK_THAT(run("--scalar_field full").err, Says("full has no number to spare"));
  remap("--scalar_field full --lonEnd 120");
  CHECK(out("full") == Values{NC_FILL_BYTE, NC_FILL_BYTE});
  CHECK(numbers("full", "missing_value").empty());
}

TEST_CASE_METHOD(Tool, "integers are rounded, and conservation is of what is written", "[xgrid]") {
  data({{"f", NC_INT, plane, {1, 1, 0, 0, 1, 0, 0, 0}}});
  const std::string report = run("--scalar_field f --check_conserve").out;
  CHECK(out("f") == Values{1, 0});
  std::smatch integrals;
  REQUIRE(std::regex_search(report, integrals, std::regex(R"(f: (\S+) before, (\S+) after)")));
  CHECK(std::stod(integrals[2]) / std::stod(integrals[1]) == Approx(4. / 3).epsilon(1e-4));
}

TEST_CASE_METHOD(Tool, "a range is read in the units that suit its field", "[xgrid]") {
  const Values flagged{10, 120, 30, 30, 20, 120, 120, 30};
  data({{"stored", NC_BYTE, plane, flagged, {}, {{"scale_factor", 0.01}, {"valid_max", 100}}},
        {"flags", NC_BYTE, plane, flagged, {}, {{"scale_factor", 0.01}, {"flag_values", 120}}},
        {"old", NC_BYTE, plane, {10, -2, 30, 30, 20, -2, -2, 30}, {}, {}, {0, -6}}});
  remap("--scalar_field stored,flags,old");
  for (const char* name : {"stored", "flags", "old"}) CHECK(out(name) == Values{15, 30});

  write_lat_lon_mosaic(*this, "grid", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, {-2, -1, 0, 1, 2});
  write_netcdf(path("in.nc"), {{"x", 5}, {"y", 2}},
               {{"f",
                 NC_SHORT,
                 plane,
                 {2001, 2002, 2003, 2004, 2005, 2006, 2007, 2008, 2009, 9999},
                 {},
                 {{"scale_factor", 0.1}, {"valid_min", 1500}, {"valid_max", 3000}}}});
  remap("--scalar_field f", "--nlon 1 --nlat 1");
  CHECK(out("f") == Values{2005});
}

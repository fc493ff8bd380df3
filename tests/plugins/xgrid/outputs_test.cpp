// What is written for a file's grid: missing cells, ESMF's weights and the history.
#include "any_grid.hpp"

using namespace xgrid;
using namespace xgrid::testing;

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

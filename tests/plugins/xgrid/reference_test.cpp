// Against files that FRE-NCtools and ESMF wrote.
#include "grids.hpp"
#include "netcdf_files.hpp"

#include <fstream>

using namespace xgrid;
using namespace xgrid::testing;

namespace {

bool is_a_result(const std::string& name) {
  return name.starts_with("out_") || name.starts_with("remap_");
}

void compare_files(const fs::path& ours, const fs::path& theirs) {
  const NetcdfFile found(ours);
  const NetcdfFile expected(theirs);
  for (const char* name :
       {"tile1",   "tile1_cell", "tile2_cell",   "xgrid_area",   "tile1_distance",
        "grid_xt", "grid_yt",    "grid_xt_bnds", "grid_yt_bnds", "lon",
        "lat",     "lon_bnds",   "lat_bnds",     "time",         "pfull",
        "ones",    "smooth",     "temp",         "masked",       "total",
        "step"}) {
    CAPTURE(theirs, name);
    const auto variable = expected.find(name);
    REQUIRE(variable.has_value() == found.find(name).has_value());
    if (!variable) continue;
    CHECK(found.variable(name).type == variable->type);
    CHECK(found.variable(name).shape() == variable->shape());
    for (const char* attribute :
         {"units", "standard_name", "long_name", "axis", "bounds", "interp_method"}) {
      CHECK(found.text(found.variable(name), attribute) == expected.text(*variable, attribute));
    }
    Values values = values_in(ours, name);
    Values wanted = values_in(theirs, name);
    for (Values* each : {&values, &wanted})
      std::replace(each->begin(), each->end(), -1e10, std::nan(""));
    const double share =
        variable->type == NC_FLOAT ? 2e-7 : (variable->name == "tile1_distance" ? 1e-10 : 2e-12);
    CHECK(close_to(values, wanted, share));
  }
}

}  // namespace

TEST_CASE("fregrid's commands give fregrid's files, with our weights or with its own",
          "[reference]") {
  const auto data = reference_data();
  if (!data) return;
  const bool their_weights = GENERATE(false, true);
  const fs::path folder = *data / "xgrid";
  Sandbox box;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const std::string name = file.filename();
    const bool given = !is_a_result(name) || (their_weights && name.starts_with("remap_"));
    if (given) fs::copy_file(file, box.path(name));
  }
  std::ifstream readme(folder / "README.md");
  int reads = 0;
  for (std::string line; std::getline(readme, line);) {
    if (!line.starts_with("fregrid ")) continue;
    if (their_weights && line.find("--scalar_field ones") == std::string::npos) continue;
    const Exit exit = box.shell("runner xgrid" + line.substr(7));
    CAPTURE(line, exit.err);
    REQUIRE(exit.status == 0);
    reads += exit.out.find("weights_read  1") != std::string::npos ? 1 : 0;
  }
  CHECK(reads == (their_weights ? 4 : 0));
  int compared = 0;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (!is_a_result(file.filename()) || !fs::exists(box.path(file.filename()))) continue;
    compare_files(box.path(file.filename()), file);
    ++compared;
  }
  CHECK(compared == (their_weights ? 19 : 22));
}

TEST_CASE("our C12 mosaic is make_hgrid's and make_solo_mosaic's", "[reference]") {
  const auto data = reference_data();
  if (!data) return;
  Sandbox box;
  REQUIRE(box.shell("runner xgrid --cube 12 --write_mosaic C12_mosaic.nc").status == 0);
  const NetcdfFile ours(box.path("C12_mosaic.nc"));
  const NetcdfFile theirs(*data / "xgrid/C12_mosaic.nc");
  for (const char* name : {"mosaic", "gridtiles", "contacts", "contact_index"}) {
    CHECK(ours.read_rows(ours.variable(name)) == theirs.read_rows(theirs.variable(name)));
  }
  for (const char tile : std::string("123456")) {
    const std::string suffix = std::string(".tile") + tile + ".nc";
    const auto mine = [&](const char* name) {
      return values_in(box.path("C12_mosaic" + suffix), name);
    };
    const auto real = [&](const char* name) {
      return values_in(*data / ("xgrid/C12_grid" + suffix), name);
    };
    for (const char* name : {"dx", "dy", "area"}) CHECK(close_to(mine(name), real(name), 1e-10));
    const std::array<Values, 4> axes{mine("x"), mine("y"), real("x"), real("y")};
    double worst = 0;
    for (std::size_t at = 0; at < axes[0].size(); ++at) {
      worst = std::max(worst, length(to_vector({axes[0][at], axes[1][at]}) -
                                     to_vector({axes[2][at], axes[3][at]})));
    }
    CHECK(worst < 1e-14);
  }
}

TEST_CASE("from SCRIP files, the weights are CDO's, or with great circles ESMF's", "[reference]") {
  const auto data = reference_data();
  if (!data) return;
  Sandbox box;
  const fs::path folder = *data / "xgrid";
  const auto weights = [](const fs::path& path, std::array<const char*, 3> names) {
    const Values columns = values_in(path, names[0]);
    const Values rows = values_in(path, names[1]);
    const Values shares = values_in(path, names[2]);
    Values matrix(864 * 648);
    for (std::size_t at = 0; at < rows.size(); ++at)
      matrix.at(static_cast<std::size_t>(864 * (rows[at] - 1) + columns[at] - 1)) = shares[at];
    return matrix;
  };
  const std::string tool = "runner xgrid --esmf_file w.nc --input_grid " +
                           (folder / "scrip_C12.nc").string() + " --output_grid " +
                           (folder / "scrip_36x18.nc").string();
  const std::array esmf_names{"col", "row", "S"};
  REQUIRE(box.shell(tool).status == 0);
  CHECK(close_to(
      weights(box.path("w.nc"), esmf_names),
      weights(folder / "weights_cdo_C12_36x18.nc", {"src_address", "dst_address", "remap_matrix"}),
      1e-12));

  REQUIRE(box.shell(tool + " --edges great_circles").status == 0);
  const fs::path esmf = folder / "weights_esmf_C12_36x18.nc";
  CHECK(close_to(weights(box.path("w.nc"), esmf_names), weights(esmf, esmf_names), 1e-12));
  for (const Variable& variable : NetcdfFile(esmf).variables()) {
    CAPTURE(variable.name);
    if (variable.dimensions[0].name == "n_s") continue;
    CHECK(close_to(values_in(box.path("w.nc"), variable.name), values_in(esmf, variable.name),
                   1e-11));
  }
}

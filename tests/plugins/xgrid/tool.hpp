// The tool on files. It runs on the GPU where there is one.
#pragma once

#include "netcdf_files.hpp"

#include <set>

namespace xgrid::testing {

inline const std::vector<std::string> plane{"y", "x"};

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
  std::string text(const std::string& name, const char* attribute) const {
    const NetcdfFile file(path("out.nc"));
    return file.text(file.variable(name), attribute);
  }
  Values numbers(const std::string& name, const char* attribute) const {
    const NetcdfFile file(path("out.nc"));
    return file.numbers(file.variable(name), attribute);
  }
  std::set<fs::path> listing() const { return {fs::directory_iterator(path()), {}}; }
};

inline const Content plain{"f", NC_DOUBLE, plane, {1, 2, 3, 4, 5, 6, 7, 8}};

}  // namespace xgrid::testing

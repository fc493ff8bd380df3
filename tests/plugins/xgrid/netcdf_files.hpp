// Making and reading small netCDF files.
#pragma once

#include "files/netcdf.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <cmath>
#include <map>

namespace xgrid::testing {

using Values = std::vector<double>;

struct Content {
  std::string name;
  nc_type type;
  std::vector<std::string> dimensions;
  Values values;  // Repeated to fill it.
  // NOLINTBEGIN(readability-redundant-member-init): they let a test leave these out.
  std::map<std::string, std::string> texts = {};
  std::map<std::string, double> numbers = {};
  Values valid_range = {};  // Of the variable's type.
  // NOLINTEND(readability-redundant-member-init)
};

// A dimension called "time" is unlimited. A Content without a name holds the file's attributes.
inline void write_netcdf(const fs::path& path, const std::map<std::string, std::size_t>& lengths,
                         const std::vector<Content>& contents, int mode = NC_64BIT_OFFSET) {
  const auto call = [](int status) { REQUIRE(std::string(nc_strerror(status)) == "No error"); };
  int file = 0;
  call(nc_create(path.c_str(), mode, &file));
  std::map<std::string, int> ids;
  for (const auto& [name, length] : lengths) {
    call(nc_def_dim(file, name.c_str(), name == "time" ? NC_UNLIMITED : length, &ids[name]));
  }
  for (const Content& content : contents) {
    std::vector<int> dimensions;
    Indices count;
    std::size_t size = 1;
    for (const std::string& name : content.dimensions) {
      dimensions.push_back(ids.at(name));
      size *= count.emplace_back(lengths.at(name));
    }
    int id = NC_GLOBAL;
    if (!content.name.empty()) {
      call(nc_def_var(file, content.name.c_str(), content.type, static_cast<int>(count.size()),
                      dimensions.data(), &id));
    }
    for (const auto& [name, text] : content.texts) {
      call(nc_put_att_text(file, id, name.c_str(), text.size(), text.data()));
    }
    for (const auto& [name, number] : content.numbers) {
      call(nc_put_att_double(file, id, name.c_str(),
                             name == "_FillValue" ? content.type : NC_DOUBLE, 1, &number));
    }
    if (!content.valid_range.empty())
      call(nc_put_att_double(file, id, "valid_range", content.type, 2, content.valid_range.data()));
    if (content.name.empty()) continue;
    Values values(size);
    for (std::size_t at = 0; at < size; ++at)
      values[at] = content.values[at % content.values.size()];
    const std::vector<char> letters(values.begin(),
                                    content.type == NC_CHAR ? values.end() : values.begin());
    const Indices start(count.size());
    call(nc_enddef(file));
    call(content.type == NC_CHAR
             ? nc_put_var_text(file, id, letters.data())
             : nc_put_vara_double(file, id, start.data(), count.data(), values.data()));
    call(nc_redef(file));
  }
  call(nc_close(file));
}

// A supergrid's longitudes, for one row or for all, and the latitudes of its rows.
struct TileAxes {
  Values lons;
  Values lats;
  std::size_t columns = lons.size();
};

// NAME.nc, and NAME_tile.nc, NAME_tile2.nc and so on.
inline void write_mosaic_of(const Sandbox& box, const std::string& name,
                            const std::vector<TileAxes>& tiles) {
  Values files;
  Values names;
  for (std::size_t number = 1; number <= tiles.size(); ++number) {
    const auto& [lons, lats, columns] = tiles[number - 1];
    Values y;
    for (const double lat : lats) y.insert(y.end(), columns, lat);
    const std::string tile = "tile" + std::to_string(number);
    const std::string file = name + "_" + (number > 1 ? tile : "tile") + ".nc";
    write_netcdf(box.path(file), {{"nxp", columns}, {"nyp", lats.size()}},
                 {{"x", NC_DOUBLE, {"nyp", "nxp"}, lons}, {"y", NC_DOUBLE, {"nyp", "nxp"}, y}});
    files.insert(files.end(), file.begin(), file.end());
    names.insert(names.end(), tile.begin(), tile.end());
    for (Values* letters : {&files, &names}) letters->resize(40 * number);
  }
  write_netcdf(box.path(name + ".nc"), {{"ntiles", tiles.size()}, {"string", 40}},
               {{"gridfiles", NC_CHAR, {"ntiles", "string"}, files},
                {"gridtiles", NC_CHAR, {"ntiles", "string"}, names}});
}

inline void write_lat_lon_mosaic(const Sandbox& box, const std::string& name, const Values& lons,
                                 const Values& lats) {
  write_mosaic_of(box, name, {{lons, lats}});
}

inline Values values_in(const fs::path& path, const std::string& name) {
  const NetcdfFile file(path);
  const Variable variable = file.variable(name);
  Values values(product(variable.shape()));
  file.read(variable, Indices(variable.dimensions.size()), variable.shape(), values.data());
  return values;
}

// Within a share of the largest expected value. NaN equals NaN.
inline bool close_to(const Values& found, const Values& expected, double share = 1e-13) {
  double largest = 0;
  for (const double value : expected) largest = std::fmax(largest, std::fabs(value));
  for (std::size_t at = 0; at < std::min(found.size(), expected.size()); ++at) {
    if (std::fabs(found[at] - expected[at]) <= share * largest) continue;
    if (std::isnan(found[at]) && std::isnan(expected[at])) continue;
    UNSCOPED_INFO("value " << at << " is " << found[at] << ", not " << expected[at]);
    return false;
  }
  return found.size() == expected.size();
}

}  // namespace xgrid::testing

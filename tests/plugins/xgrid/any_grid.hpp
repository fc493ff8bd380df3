// Small CF, SCRIP, UGRID and MPAS files, and the tool run on them.
#pragma once

#include "geometry/points.hpp"
#include "tool.hpp"

namespace xgrid::testing {

using Lengths = std::map<std::string, std::size_t>;
using Texts = std::map<std::string, std::string>;

inline const Texts eastward{{"units", "degrees_east"}};
inline const Texts northward{{"units", "degrees_north"}};
inline const Texts located{{"coordinates", "lon lat"}};
inline const Content lon_axis{"x", NC_DOUBLE, {"x"}, {45, 135, 225, 315}, eastward};
inline const Content lat_axis{"y", NC_DOUBLE, {"y"}, {-45, 45}, northward};

// The eight octants, whose edges are great circles and also meridians and parallels. As in `plain`,
// the four southern ones come first.
inline const Values octant_lons{45, 135, 225, 315, 45, 135, 225, 315};
inline const Values octant_lats{-30, -30, -30, -30, 30, 30, 30, 30};
inline const Values node_lons{0, 90, 180, 270, 0, 0};
inline const Values node_lats{0, 0, 0, 0, -90, 90};
inline const Values octant_nodes{1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4,
                                 0, 1, 5, 1, 2, 5, 2, 3, 5, 3, 0, 5};

inline Values picked(const Values& values, const Values& indices) {
  Values result;
  for (const double index : indices) result.push_back(values[static_cast<std::size_t>(index)]);
  return result;
}

inline Values in_radians(Values degrees) {
  for (double& value : degrees) value *= radians_per_degree;
  return degrees;
}

// With a fourth corner that is padding.
inline Values padded_nodes(double start, double padding) {
  Values nodes;
  for (const double node : octant_nodes) {
    nodes.push_back(node + start);
    if (nodes.size() % 4 == 3) nodes.push_back(padding);
  }
  return nodes;
}

struct AnyGrid : Tool {
  void save(const std::string& name, Lengths lengths, const std::vector<Content>& contents) const {
    lengths.insert({{"x", 4}, {"y", 2}, {"z", 3}, {"nv", 2}, {"cell", 8}, {"node", 6}});
    lengths.insert({{"three", 3}, {"four", 4}, {"time", 2}});
    write_netcdf(path(name), lengths, contents);
  }
  Exit regrid(const std::string& flags = "--nlon 2 --nlat 1") {
    return shell("runner xgrid --input_file in.nc --output_file out.nc " + flags);
  }
  Values result(const std::string& flags = "--nlon 2 --nlat 1", const std::string& name = "f") {
    const Exit exit = regrid(flags);
    CAPTURE(exit.err);
    REQUIRE(exit.status == 0);
    return out(name);
  }
  bool has(const std::string& name) const {
    return NetcdfFile(path("out.nc")).find(name).has_value();
  }
};

inline std::vector<Content> octants(const std::string& form) {
  const Content field{"f", NC_DOUBLE, {"cell"}, plain.values, located};
  const Values corner_lons = picked(node_lons, octant_nodes);
  const Values corner_lats = picked(node_lats, octant_nodes);
  if (form == "ICON") {
    return {{"lon",
             NC_DOUBLE,
             {"cell"},
             in_radians(octant_lons),
             {{"units", "radian"}, {"bounds", "a"}}},
            {"lat",
             NC_DOUBLE,
             {"cell"},
             in_radians(octant_lats),
             {{"units", "radian"}, {"bounds", "b"}}},
            {"a", NC_DOUBLE, {"cell", "three"}, in_radians(corner_lons)},
            {"b", NC_DOUBLE, {"cell", "three"}, in_radians(corner_lats)},
            field};
  }
  if (form == "SCRIP") {
    const Texts degrees{{"units", "degrees"}};
    return {{"grid_center_lon", NC_DOUBLE, {"cell"}, octant_lons, degrees},
            {"grid_center_lat", NC_DOUBLE, {"cell"}, octant_lats, degrees},
            {"grid_corner_lon", NC_DOUBLE, {"cell", "three"}, corner_lons, degrees},
            {"grid_corner_lat", NC_DOUBLE, {"cell", "three"}, corner_lats, degrees},
            {"f", NC_DOUBLE, {"cell"}, plain.values}};
  }
  if (form == "UGRID") {
    return {{"mesh",
             NC_INT,
             {},
             {0},
             {{"cf_role", "mesh_topology"},
              {"node_coordinates", "b a"},
              {"face_node_connectivity", "faces"}}},
            {"a", NC_DOUBLE, {"node"}, node_lons, eastward},
            {"b", NC_DOUBLE, {"node"}, node_lats, northward},
            {"faces",
             NC_INT,
             {"cell", "four"},
             padded_nodes(1, 99),
             {},
             {{"start_index", 1}, {"_FillValue", 99}}},
            {"f", NC_DOUBLE, {"cell"}, plain.values, {{"mesh", "mesh"}, {"location", "face"}}}};
  }
  return {{"lonCell", NC_DOUBLE, {"cell"}, in_radians(octant_lons)},
          {"latCell", NC_DOUBLE, {"cell"}, in_radians(octant_lats)},
          {"lonVertex", NC_DOUBLE, {"node"}, in_radians(node_lons)},
          {"latVertex", NC_DOUBLE, {"node"}, in_radians(node_lats)},
          {"nEdgesOnCell", NC_INT, {"cell"}, {3}},
          {"verticesOnCell", NC_INT, {"cell", "four"}, padded_nodes(1, 2)},
          {"f", NC_DOUBLE, {"cell"}, plain.values}};
}

}  // namespace xgrid::testing

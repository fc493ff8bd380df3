#include "parameters.hpp"

#include "files/mosaic.hpp"
#include "files/read_grid.hpp"
#include "geometry/cube.hpp"

#include <map>

namespace xgrid {
namespace {

using assay::Case;
using assay::Error;

void refuse_unsupported(const Case& c) {
  const auto refuse = [](const char* what, const char* kind) {
    throw Error(what, " is not supported: xgrid does no ", kind);
  };
  if (c.has("u_field")) refuse("u_field", "vector remapping");
  if (c.has("v_field")) refuse("v_field", "vector remapping");
  if (c.text("interp_method") == "bilinear")
    refuse("interp_method bilinear", "bilinear interpolation");
  if (c.boolean("extrapolate")) refuse("extrapolate", "extrapolation");
  if (c.has("dst_vgrid")) refuse("dst_vgrid", "vertical interpolation");
}

void require_with(const Case& c, const char* needed, std::initializer_list<const char*> needers) {
  for (const char* name : needers) {
    if (c.has(name) && !c.has(needed)) throw Error(name, " needs ", needed);
  }
}

void refuse_two(const Case& c, std::initializer_list<const char*> names) {
  const char* given = nullptr;
  for (const char* name : names) {
    if (c.has(name) && given != nullptr) throw Error("give ", given, " or ", name, ", not both");
    if (c.has(name)) given = name;
  }
}

Bounds region_of(const Case& c) {
  return {c.real("lonBegin"), c.real("lonEnd"), c.real("latBegin"), c.real("latEnd")};
}

void resolve_target(Case& c) {
  const Bounds region = region_of(c);
  for (const char* name : {"output_grid", "output_mosaic", "output_cube"}) {
    if (!c.has(name)) continue;
    const bool whole =
        region.west == 0 && region.east == 360 && region.south == -90 && region.north == 90;
    if (whole && !c.has("nlon") && !c.has("nlat")) return;
    throw Error(name, " gives the target, so nlon, nlat and a region cannot");
  }
  if (c.has("cube") && !c.has("nlon") && !c.has("nlat")) {
    c.set("nlon", 4 * c.integer("cube"));
    c.set("nlat", 2 * c.integer("cube"));
  }
  if (!c.has("nlon") || !c.has("nlat"))
    throw Error("give nlon and nlat, output_grid or output_mosaic");
  if (region.east <= region.west) {
    throw Error(
        "lonEnd must exceed lonBegin: write a region that wraps as 170 to 190, or -10 to 10");
  }
  if (region.east - region.west > 360 + 1e-9) throw Error("lonBegin to lonEnd is over 360 degrees");
  if (region.north <= region.south) throw Error("latEnd must exceed latBegin");
  const double row = (region.north - region.south) / static_cast<double>(c.integer("nlat"));
  if (region.south + row <= -90 || region.north - row >= 90)
    throw Error("latBegin and latEnd put a whole row beyond a pole");
}

Grid make_cube(const Case& c, const char* size, const std::optional<Stretch>& stretch) {
  return cubed_sphere(static_cast<int>(c.integer(size)), c.real("shift_fac") > 1e-4 ? 10 : 0,
                      stretch);
}

Path input_path(const Case& c) {
  return Path(c.text_or("input_dir", ".")) / c.text("input_file");
}

Grid grid_of_data(const Case& c, FileBatch& files) {
  const Path path = single_file(input_path(c));
  std::error_code absent;
  if (!std::filesystem::exists(path, absent) &&
      std::filesystem::exists(stem_of(path) + ".tile1" + ending_of(path), absent))
    throw Error("input_file has tiles; say which grid they are on, with input_mosaic or cube");
  const NetcdfFile data = files.open(path);
  if (!c.has("input_grid")) return read_source_grid(data, &data, c.list("scalar_field"));
  return read_source_grid(files.open(c.text("input_grid")), &data, c.list("scalar_field"));
}

Selection selection(const Case& c, const char* begin, const char* end) {
  Selection chosen;
  if (c.has(begin)) chosen.begin = c.integer(begin);
  if (c.has(end)) chosen.end = c.integer(end);
  return chosen;
}

}  // namespace

void resolve_parameters(Case& c) {
  refuse_unsupported(c);
  refuse_two(c, {"input_grid", "input_mosaic", "cube"});
  refuse_two(c, {"output_grid", "output_mosaic", "output_cube"});
  if (!c.has("cube") && !c.has("input_mosaic") && !c.has("input_grid") && !c.has("input_file"))
    c.set("cube", 48);
  require_with(c, "cube", {"stretch_factor", "write_mosaic"});
  require_with(c, "stretch_factor", {"target_lon", "target_lat"});
  require_with(c, "target_lon", {"stretch_factor"});
  require_with(c, "target_lat", {"stretch_factor"});
  require_with(c, "input_file", {"scalar_field", "output_file", "weight_field"});
  require_with(c, "weight_field", {"weight_file"});
  if (c.has("esmf_file") && method_of(c) != first_order)
    throw Error("esmf_file holds weights of order 1 only; use remap_file for order 2");
  if (c.boolean("great_circle_algorithm") && c.text_or("edges", "great_circles") != "great_circles")
    throw Error("great_circle_algorithm and edges ", c.text("edges"), " contradict each other");
  if (c.is_tool() && c.has("input_file") && c.text("operation") == "generate") {
    throw Error("operation generate would not remap input_file; leave out one of the two");
  }
  resolve_target(c);
}

Grid make_source(const Case& c, FileBatch& files) {
  if (c.has("input_mosaic")) return read_mosaic(c.text("input_mosaic"), files);
  if (c.has("input_file") && !c.has("cube")) return grid_of_data(c, files);
  if (c.has("input_grid")) return read_source_grid(files.open(c.text("input_grid")), nullptr);
  std::optional<Stretch> stretch;
  if (c.has("stretch_factor")) {
    stretch = {c.real("stretch_factor"), {c.real("target_lon"), c.real("target_lat")}};
  }
  Grid cube = make_cube(c, "cube", stretch);
  cube.asks_for_great_circles = c.boolean("great_circle_algorithm");
  return cube;
}

Grid make_target(const Case& c, FileBatch& files) {
  if (c.has("output_mosaic")) return read_mosaic(c.text("output_mosaic"), files);
  if (c.has("output_grid")) return read_target_grid(files.open(c.text("output_grid")));
  if (c.has("output_cube")) return make_cube(c, "output_cube", {});
  return lat_lon_grid(static_cast<int>(c.integer("nlon")), static_cast<int>(c.integer("nlat")),
                      region_of(c));
}

Recipe method_of(const Case& c) {
  return *recipe_named(c.text("interp_method"));
}

FieldRequest field_request(const Case& c, bool can_use_order_2) {
  const std::string folder = c.text_or("input_dir", ".");
  return {input_path(c),
          c.list("scalar_field"),
          method_of(c),
          can_use_order_2,
          selection(c, "KlevelBegin", "KlevelEnd"),
          selection(c, "LstepBegin", "LstepEnd"),
          c.text_or("weight_field", ""),
          c.text_or("weight_file", ""),
          c.text_or("associated_file_dir", folder),
          c.boolean("target_grid")};
}

Storage chosen_storage(const Case& c, Storage storage) {
  const std::map<std::string, int> formats{{"netcdf4", NC_FORMAT_NETCDF4},
                                           {"netcdf4_classic", NC_FORMAT_NETCDF4_CLASSIC},
                                           {"64bit_offset", NC_FORMAT_64BIT_OFFSET},
                                           {"classic", NC_FORMAT_CLASSIC}};
  if (c.has("format")) storage.format = formats.at(c.text("format"));
  if (c.integer("deflation") >= 0) storage.deflation = static_cast<int>(c.integer("deflation"));
  if (c.integer("shuffle") >= 0) storage.shuffle = c.integer("shuffle") == 1;
  return storage;
}

std::optional<Path> output_path(const Case& c, const Grid& source) {
  if (!c.has("output_file") && !c.is_tool()) return {};
  const Path input_name = with_existing_ending(input_path(c), source).filename();
  return Path(c.text_or("output_dir", ".")) / c.text_or("output_file", input_name);
}

}  // namespace xgrid

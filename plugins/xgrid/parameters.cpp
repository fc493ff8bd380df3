#include "parameters.hpp"

#include "files/mosaic.hpp"
#include "geometry/cube.hpp"

#include <assay/plugin.hpp>

#include <map>

namespace xgrid {
namespace {

using assay::Case;
using assay::Error;

constexpr std::int64_t max_cube = 16'384;
constexpr std::int64_t max_side = 1 << 24;

void declare_grids(assay::Plugin& plugin) {
  plugin.text("input_mosaic", "The source grid").input_path().instead_of("cube");
  plugin.integer("cube", "The source is a cubed sphere with this many cells along an edge", 48)
      .range(1, max_cube);
  plugin
      .real("shift_fac", "As in make_hgrid: 0 leaves cubes unshifted, instead of 10 degrees west",
            18.0)
      .at_least(0);
  plugin.real("stretch_factor", "Makes tile 6 of the source cube this much finer").range(0.01, 100);
  plugin.real("target_lon", "Where a stretched cube's tile 6 is centred").range(-360, 360);
  plugin.real("target_lat", "Likewise").range(-90, 90);
  plugin.text("write_mosaic", "Writes the source cube as this mosaic, with its tiles")
      .output_path();
  plugin.integer("nlon", "Columns of a lat-lon target; 4 times `cube` by default")
      .range(1, max_side);
  plugin.integer("nlat", "Its rows; twice `cube` by default").range(1, max_side);
  plugin.real("lonBegin", "Its west side", 0.0).range(-720, 720);
  plugin.real("lonEnd", "Its east side", 360.0).range(-720, 720);
  plugin.real("latBegin", "Its south side", -90.0).range(-90, 90);
  plugin.real("latEnd", "Its north side", 90.0).range(-90, 90);
  plugin.text("output_mosaic", "The target grid, instead").input_path().instead_of("output_cube");
  plugin.integer("output_cube", "The target is a cubed sphere of this size").range(1, max_cube);
  plugin.boolean("great_circle_algorithm", "Edges are great circles, whatever the tile files say");
}

void declare_work(assay::Plugin& plugin) {
  plugin.text("operation", "What is timed: generating weights, applying them, or both", "auto")
      .choices({"auto", "generate", "apply", "both"});
  plugin.text("interp_method", "bilinear is not supported", "conserve_order1")
      .choices({"conserve_order1", "conserve_order2", "conserve_order2_monotonic", "bilinear"});
  plugin
      .real("sliver_threshold", "Drops overlaps up to this share of the smaller cell; 0 keeps all",
            1e-6)
      .range(0, 0.01);
  plugin.text("remap_file", "The weights: read if there is data and it exists, otherwise written")
      .output_path();
  plugin.boolean("check_conserve",
                 "Reports closure and integrals; fails if global grids lose area");
  plugin.integer("slices", "Horizontal slices remapped at a time; of test fields, 4 by default")
      .range(1, 1 << 20);
  plugin.threads("nthreads");
}

void declare_data(assay::Plugin& plugin) {
  plugin.text("input_dir", "The folder of input_file").input_path().folder();
  plugin.text("input_file", "The data, without .tileN.nc");
  plugin.list("scalar_field", "The fields to remap");
  plugin.text("output_dir", "The folder of output_file").output_path().folder();
  plugin.text("output_file", "The remapped data; in a tool, input_file by default").output_name();
  plugin.text("weight_field", "A field that multiplies the weight of each source cell");
  plugin.text("weight_file", "Its file, if not the data's, without .tileN.nc").output_path();
  plugin.text("associated_file_dir", "The folder of associated_files, if not input_dir")
      .input_path();
  plugin.integer("KlevelBegin", "The first level, from 1").at_least(1);
  plugin.integer("KlevelEnd", "The last level").at_least(1);
  plugin.integer("LstepBegin", "The first time step, from 1").at_least(1);
  plugin.integer("LstepEnd", "The last time step").at_least(1);
  plugin.boolean("target_grid",
                 "Multiplies a mean by the share of its cell that the source covers");
  plugin.boolean("standard_dimension", "Names the horizontal axes lon and lat");
  plugin.text("format", "Of the files written; the data's by default")
      .choices({"netcdf4", "netcdf4_classic", "64bit_offset", "classic"});
  plugin.integer("deflation", "Compression of netCDF-4 files; -1 for the data's", -1).range(-1, 9);
  plugin.integer("shuffle", "1 or 0 for the shuffle filter; -1 for the data's", -1).range(-1, 1);
}

void declare_unsupported(assay::Plugin& plugin) {
  plugin.integer("maxxgrid", "Has no effect: there is no cap on the overlaps");
  plugin.boolean("debug", "Has no effect: the phases' times are always given");
  plugin.list("u_field", "Not supported: vectors");
  plugin.list("v_field", "Not supported: vectors");
  plugin.boolean("extrapolate", "Not supported");
  plugin.text("dst_vgrid", "Not supported: vertical interpolation");
}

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

Bounds region_of(const Case& c) {
  return {c.real("lonBegin"), c.real("lonEnd"), c.real("latBegin"), c.real("latEnd")};
}

void resolve_target(Case& c) {
  const Bounds region = region_of(c);
  if (c.has("output_mosaic") || c.has("output_cube")) {
    const bool whole =
        region.west == 0 && region.east == 360 && region.south == -90 && region.north == 90;
    if (whole && !c.has("nlon") && !c.has("nlat")) return;
    throw Error(c.has("output_cube") ? "output_cube" : "output_mosaic",
                " gives the target, so nlon, nlat and a region cannot");
  }
  if (c.has("cube") && !c.has("nlon") && !c.has("nlat")) {
    c.set("nlon", 4 * c.integer("cube"));
    c.set("nlat", 2 * c.integer("cube"));
  }
  if (!c.has("nlon") || !c.has("nlat")) throw Error("give nlon and nlat, or output_mosaic");
  if (region.east <= region.west) {
    throw Error(
        "lonEnd must exceed lonBegin: write a region that wraps as 170 to 190, or -10 to 10");
  }
  if (region.east - region.west > 360 + 1e-9) throw Error("lonBegin to lonEnd is over 360 degrees");
  if (region.north <= region.south) throw Error("latEnd must exceed latBegin");
}

Grid make_cube(const Case& c, const char* size, const std::optional<Stretch>& stretch) {
  return cubed_sphere(static_cast<int>(c.integer(size)), c.real("shift_fac") > 1e-4 ? 10 : 0,
                      stretch);
}

Selection selection(const Case& c, const char* begin, const char* end) {
  Selection chosen;
  if (c.has(begin)) chosen.begin = c.integer(begin);
  if (c.has(end)) chosen.end = c.integer(end);
  return chosen;
}

}  // namespace

void declare_parameters(assay::Plugin& plugin) {
  declare_grids(plugin);
  declare_work(plugin);
  declare_data(plugin);
  declare_unsupported(plugin);
}

void resolve_parameters(Case& c) {
  refuse_unsupported(c);
  require_with(c, "cube", {"stretch_factor", "write_mosaic"});
  require_with(c, "stretch_factor", {"target_lon", "target_lat"});
  require_with(c, "target_lon", {"stretch_factor"});
  require_with(c, "target_lat", {"stretch_factor"});
  require_with(c, "input_file", {"scalar_field", "output_file", "weight_field"});
  require_with(c, "weight_field", {"weight_file"});
  if (c.has("input_file") && c.list("scalar_field").empty())
    throw Error("input_file needs scalar_field");
  if (c.is_tool() && c.has("input_file") && c.text("operation") == "generate") {
    throw Error("operation generate would not remap input_file; leave out one of the two");
  }
  resolve_target(c);
}

Grid make_source(const Case& c, FileBatch& files) {
  if (c.has("input_mosaic")) return read_mosaic(c.text("input_mosaic"), files);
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
  if (c.has("output_cube")) return make_cube(c, "output_cube", {});
  return lat_lon_grid(static_cast<int>(c.integer("nlon")), static_cast<int>(c.integer("nlat")),
                      region_of(c));
}

FieldRequest field_request(const Case& c, bool can_use_order_2) {
  const std::string folder = c.text_or("input_dir", ".");
  return {Path(folder) / c.text("input_file"),
          c.list("scalar_field"),
          *recipe_named(c.text("interp_method")),
          can_use_order_2,
          selection(c, "KlevelBegin", "KlevelEnd"),
          selection(c, "LstepBegin", "LstepEnd"),
          c.text_or("weight_field", ""),
          c.text_or("weight_file", ""),
          c.text_or("associated_file_dir", folder)};
}

StorageChoice storage_choice(const Case& c) {
  const std::map<std::string, int> formats{{"netcdf4", NC_FORMAT_NETCDF4},
                                           {"netcdf4_classic", NC_FORMAT_NETCDF4_CLASSIC},
                                           {"64bit_offset", NC_FORMAT_64BIT_OFFSET},
                                           {"classic", NC_FORMAT_CLASSIC}};
  StorageChoice choice;
  if (c.has("format")) choice.format = formats.at(c.text("format"));
  if (c.integer("deflation") >= 0) choice.deflation = static_cast<int>(c.integer("deflation"));
  if (c.integer("shuffle") >= 0) choice.shuffle = c.integer("shuffle") == 1;
  return choice;
}

std::optional<Path> output_path(const Case& c) {
  if (!c.has("output_file") && !c.is_tool()) return {};
  const Path input_name = Path(c.text("input_file")).filename();
  return Path(c.text_or("output_dir", ".")) / c.text_or("output_file", input_name);
}

}  // namespace xgrid

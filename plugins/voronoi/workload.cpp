#include "workload.hpp"

#include "arrays.hpp"
#include "check/check.hpp"
#include "check/real_check.hpp"
#include "image/picture.hpp"
#include "sites/generate.hpp"
#include "sites/point_file.hpp"

#include <assay/support/stopwatch.hpp>

namespace voronoi {
namespace {

using assay::Case;

PointFile read_sites_file(const Case& c) {
  if (c.has("x_column") != c.has("y_column"))
    throw assay::Error("give both x_column and y_column, or neither");
  const ColumnNames names =
      c.has("x_column") ? ColumnNames{c.text("x_column"), c.text("y_column")} : ColumnNames{};
  std::optional<Placement> placement;
  if (c.has("coordinates")) {
    const std::vector<std::string> all = placement_names();
    placement = static_cast<Placement>(std::ranges::find(all, c.text("coordinates")) - all.begin());
  }
  return read_points(c.text("sites_file"), names, placement);
}

void load_sites(Case& c) {
  const PointFile file = read_sites_file(c);
  if (std::ssize(file.points) > max_sites) throw assay::Skipped("more than 2^30 sites");
  c.set("sites", file.points.size());
  c.set("coordinates", placement_names()[static_cast<std::size_t>(file.placement)]);
  const Placed placed = place(file.points, file.placement, size_of(c));
  site_positions.fill(c, placed.pixels);
  if (!has_real_points(c)) return;
  c.withhold(site_positions.name,
             "this variant takes only whole-pixel sites; give coordinates: fit to round them");
  site_vectors.fill(c, placed.map.sites);
  column_factors.fill(c, placed.map.columns);
  row_factors.fill(c, placed.map.rows);
  const auto offer = [&](const char* name, const std::vector<double>& centres) {
    std::ranges::copy(centres, c.make_input<double>(name, {centres.size()}, ASSAY_DERIVED).begin());
  };
  offer("pixel_x", placed.pixel_x);
  offer("pixel_y", placed.pixel_y);
}

void check_sites_from_file(const Case& c) {
  const auto numbers = c.from_file<std::int32_t>(site_positions.name);
  const Size size = size_of(c);
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    if (numbers[index] >= 0 && numbers[index] < (index % 2 == 0 ? size.width : size.height))
      continue;
    throw assay::Error("site ", index / 2, " of the file is outside the map of ", size.width,
                       " by ", size.height);
  }
}

std::size_t count_sites_without_pixels(std::size_t sites, std::span<const Label> labels) {
  std::vector<std::uint8_t> has_pixel(sites);
  for (const Label label : labels) has_pixel[label] = 1;
  return std::ranges::count(has_pixel, 0);
}

}  // namespace

void Workload::resolve(Case& c) {
  if (!c.has("height")) c.set("height", c.integer("width"));
  if (c.has("sites_file")) {
    c.set("distribution", "file");
  } else if (c.text_or("coordinates", "") != "pixels") {
    c.set("coordinates", "fit");  // Generated sites are whole pixels.
  }
}

void Workload::setup(Case& c) {
  const Size size = size_of(c);
  c.has("sites_file") ? load_sites(c) : redraw(c);
  check_sites_from_file(c);
  const auto labels = c.make_output<Label>("labels", {size.height, size.width}, ASSAY_RUN_ONLY);
  const std::size_t site_bytes =
      has_real_points(c) ? site_vectors.of(c).size_bytes() : site_positions.of(c).size_bytes();
  c.declare({.items = static_cast<double>(labels.size()),
             .bytes = static_cast<double>(labels.size_bytes() + site_bytes)});
}

void Workload::redraw(Case& c) {
  if (c.has("sites_file")) return;
  generate_sites(c.text("distribution"), size_of(c), c.seed(),
                 site_positions.make(c, c.integer("sites")));
}

void Workload::verify(Case& c) {
  const std::string fault = has_real_points(c)
                                ? check_real_labels(surface_of(c), site_vectors.of(c), labels_of(c))
                                : check_labels(size_of(c), site_positions.of(c), labels_of(c));
  if (!fault.empty()) throw assay::Wrong(fault);
}

void Workload::write_files(Case& c) {
  const auto sites = site_positions.of(c);
  c.report("sites_without_pixels",
           static_cast<double>(count_sites_without_pixels(sites.size(), labels_of(c))));
  if (!c.has("image")) return;
  const assay::Stopwatch watch;
  write_picture(c.text("image"), size_of(c), sites, labels_of(c),
                {c.boolean("dots"), c.boolean("borders")});
  c.report("image_s", watch.seconds());
}

void Workload::show(Case& c, assay::Drawing& drawing) {
  constexpr const char* title = "Each pixel's nearest site";
  drawing.labels(title, labels_of(c), size_of(c).width);
  drawing.points(title, c.input<std::int32_t>(site_positions.name), 2,
                 {.file = "sites_file", .file_settings = "coordinates: pixels"});
}

}  // namespace voronoi

#include "workload.hpp"

#include "files/mosaic.hpp"
#include "proof/conservation.hpp"
#include "remap/stencil.hpp"
#include "remap/test_fields.hpp"
#include "search/cpu_indexed.hpp"
#include "search/distances.hpp"

#include <assay/support/random.hpp>

#include <algorithm>
#include <iostream>

namespace xgrid {

using assay::Case;
using assay::Error;

void Workload::setup(Case& c) {
  job_ = &make_job(c);
  set_up_grids(c);
  settle_job(c);
  if (job_->remaps) set_up_slices(c);
  if (reads_weights_) {
    read_overlaps(c);
  } else {
    set_up_overlaps(c);
  }
  for (const Path& path : files_.opened()) c.note_input(path);
  const std::size_t overlaps = weights_of(c).overlaps.size;
  const std::size_t slices =
      reader_ ? reader_->slices().size() : std::max<std::size_t>(job_->slices, 1);
  c.report("overlaps", static_cast<double>(overlaps));
  c.declare({.items = static_cast<double>(overlaps * slices)});
}

void Workload::set_up_grids(Case& c) {
  source_ = make_source(c, files_);
  target_ = make_target(c, files_);
  const bool great_circles = c.boolean("great_circle_algorithm") ||
                             source_->asks_for_great_circles || target_->asks_for_great_circles;
  c.set("great_circle_algorithm", great_circles);
  if (great_circles) {
    source_->require_short_edges();
    target_->require_short_edges();
  } else {
    seams_ = find_cube_seams(*source_);
  }
  if (c.text("interp_method") != method_name(0) && !seams_) {
    throw Error(c.text("interp_method"),
                great_circles ? " is not defined for great-circle edges"
                              : " needs a cubed sphere of six tiles as the source",
                "; use conserve_order1");
  }
  scene_.emplace(*source_, *target_, great_circles, c.real("sliver_threshold"),
                 static_cast<int>(c.integer("nthreads")));
  job_->source_cells = source_->cells();
  job_->target_cells = target_->cells();
  job_->great_circles = great_circles;
}

void Workload::settle_job(Case& c) {
  if (c.has("remap_file"))
    remap_files_.emplace(c.text("remap_file"), *source_, *target_, c.sweep_id());
  std::string operation = c.text("operation");
  if (operation == "auto" && !c.has("input_file")) operation = "generate";
  reads_weights_ =
      (operation == "auto" || operation == "apply") && remap_files_ && remap_files_->exist();
  if (operation == "auto") operation = reads_weights_ ? "apply" : "both";
  c.set("operation", operation);
  c.report("weights_read", reads_weights_ ? 1 : 0);

  job_->generates = operation != "apply";
  job_->remaps = operation != "generate";
  job_->is_first_chunk = true;
  if (job_->remaps && c.has("input_file")) {
    reader_.emplace(field_request(c, seams_.has_value()), *source_, files_);
    job_->has_scales = reader_->needs_scales();
  }
  const bool order_2 =
      c.text("interp_method") != method_name(0) || (reader_ && reader_->needs_order_2());
  job_->cube = order_2 ? source_->tiles()[0].nx : 0;
}

// Arrays are made before any run, so the overlaps are counted here. A run counts them again.
void Workload::set_up_overlaps(Case& c) {
  CpuIndexedSearch search(scene_->grids, scene_->threads);
  const std::size_t size = search.run({});
  if (size == 0) throw Error(source_->name(), " and ", target_->name(), " do not overlap");
  const OverlapRoom room = make_overlap_arrays(c, size);
  if (job_->generates) {
    make_grid_arrays(c, "source", *source_);
    make_grid_arrays(c, "target", *target_);
    return;
  }
  search.run(room);
  accept_overlaps(c, Origin::computed);
}

void Workload::read_overlaps(Case& c) {
  const OverlapList stored = remap_files_->read(job_->cube > 0, files_);
  const OverlapRoom room = make_overlap_arrays(c, stored.area.size());
  std::copy(stored.source.begin(), stored.source.end(), room.source);
  std::copy(stored.target.begin(), stored.target.end(), room.target);
  std::copy(stored.area.begin(), stored.area.end(), room.area);
  std::copy(stored.distance.begin(), stored.distance.end(), room.distance);
  if (job_->cube > 0 && stored.distance.empty())
    find_distances(scene_->grids, room, scene_->threads);
  accept_overlaps(c, Origin::file);
}

void Workload::accept_overlaps(Case& c, Origin origin) {
  try {
    cover_ = check_overlaps(*scene_, weights_of(c).overlaps, origin, c.seed());
  } catch (const assay::Wrong& fault) {
    if (origin == Origin::file) remap_files_->refuse(fault.what());
    throw;
  }
  c.report("closure", worst_closure(*scene_, cover_));
  if (scene_->is_global()) c.report("lost_area", 1 - cover_.total / earth_area_m2);
  if (!c.boolean("check_conserve")) return;
  if (!std::exchange(closure_reported_, true)) report_closure(*scene_, cover_, std::cout);
  require_closure(*scene_, cover_);
}

// An experiment times all of its data at once; a tool works through it in bounded memory.
std::size_t Workload::chunk_capacity(const Case& c) const {
  if (!reader_) return c.integer_or("slices", slices_per_pass);
  const std::size_t all = reader_->slices().size();
  if (!c.is_tool()) return all;
  constexpr std::size_t chunk_values = 1 << 23;
  const std::size_t pass_values =
      slices_per_pass * (std::size_t{source_->cells()} + target_->cells());
  const std::size_t fitting =
      std::max<std::size_t>(chunk_values / pass_values * slices_per_pass, 1);
  return std::min<std::size_t>(all, c.integer_or("slices", fitting));
}

void Workload::set_up_slices(Case& c) {
  job_->slices = chunk_capacity(c);
  c.set("slices", job_->slices);
  room_ = make_slice_arrays(c, job_->slices);
  if (c.boolean("target_grid")) {
    const std::vector<double>& areas = scene_->target_areas.of_cell;
    std::copy(areas.begin(), areas.end(),
              c.make_input<double>("target_areas", {areas.size()}, ASSAY_ALL_CHUNKS).begin());
  }
  if (job_->cube > 0) {
    const StencilSizes sizes(job_->cube);
    fill_stencil(*source_, *seams_,
                 {c.make_input<CellIndex>("halo", {sizes.halo}, ASSAY_ALL_CHUNKS),
                  c.make_input<double>("seam_weights", {sizes.seam_weights}, ASSAY_ALL_CHUNKS),
                  c.make_input<double>("corner_weights", {sizes.corner_weights}, ASSAY_ALL_CHUNKS)},
                 scene_->threads);
  }
  if (!reader_) {
    test_phase_ = 360 * assay::Random(c.seed()).uniform();
    fill_test_fields(*source_, test_phase_, room_.values, scene_->threads);
    std::fill(room_.recipes.begin(), room_.recipes.end(), *recipe_named(c.text("interp_method")));
    return;
  }
  load_chunk();
  if (const auto path = output_path(c)) {
    writer_.emplace(OutputRequest{*path, c.boolean("standard_dimension"), storage(c)},
                    reader_->fields(), *target_, files_);
  }
}

Storage Workload::storage(const Case& c) const {
  Storage input;
  if (reader_) {
    const TiledVariable& first = reader_->fields().front().data;
    input = first.file().storage_of(first.variable());
  }
  return chosen_storage(c, input);
}

void Workload::load_chunk() {
  const auto slices = reader_->slices().subspan(first_slice_);
  const std::size_t cells = source_->cells();
  job_->slices = std::min(slices.size(), room_.recipes.size());
  for (std::size_t row = 0; row < job_->slices; ++row) {
    room_.recipes[row] = slices[row].field->recipe;
    reader_->read(slices[row], scene_->source_areas.of_cell,
                  room_.values.subspan(row * cells, cells),
                  job_->has_scales ? room_.scales.subspan(row * cells, cells) : room_.scales);
  }
  integrals_reported_ = false;
}

void Workload::verify(Case& c) {
  if (job_->generates && job_->is_first_chunk) accept_overlaps(c, Origin::computed);
  if (!job_->remaps) return;
  const std::vector<Integrals> integrals =
      check_slices(*scene_, cover_, weights_of(c), slices_of(c));
  if (!reader_) {
    c.report("field_error", test_field_error(*target_, test_phase_, scene_->target_areas.of_cell,
                                             c.output<double>("remapped"), scene_->threads));
  }
  if (!c.boolean("check_conserve") || std::exchange(integrals_reported_, true)) return;
  for (std::size_t row = 0; row < integrals.size(); ++row) {
    report_integrals(reader_ ? reader_->slices()[first_slice_ + row].describe()
                             : "test field " + std::to_string(row + 1),
                     integrals[row], std::cout);
  }
}

void Workload::store_chunk(const Case& c) {
  const std::size_t cells = target_->cells();
  for (std::size_t row = 0; row < job_->slices; ++row) {
    writer_->write(reader_->slices()[first_slice_ + row],
                   c.output<double>("remapped").subspan(row * cells, cells));
  }
}

bool Workload::next_chunk(Case& c) {
  if (!reader_ || first_slice_ + job_->slices == reader_->slices().size()) return false;
  store_chunk(c);
  first_slice_ += job_->slices;
  job_->is_first_chunk = false;
  load_chunk();
  return true;
}

void Workload::write_files(Case& c) {
  if (writer_) {
    store_chunk(c);
    writer_->close();
  }
  if (remap_files_ && !reads_weights_)
    remap_files_->write(weights_of(c).overlaps, storage(c), files_);
  if (c.has("write_mosaic"))
    write_cube_mosaic(*source_, c.text("write_mosaic"), storage(c), files_);
  files_.commit();
}

}  // namespace xgrid

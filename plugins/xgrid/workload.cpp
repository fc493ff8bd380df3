#include "workload.hpp"

#include "edge_choice.hpp"
#include "files/esmf_file.hpp"
#include "files/mosaic.hpp"
#include "history.hpp"
#include "maps.hpp"
#include "proof/conservation.hpp"
#include "proof/polar_repair.hpp"
#include "search/cpu_indexed.hpp"
#include "search/distances.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <sstream>

namespace xgrid {

using assay::Case;
using assay::Error;

namespace {

// Where both grids lie, there is an overlap for each cell of either and for each crossing of their
// edges. Cells that are far from square cross more often.
std::size_t likely_overlaps(const Scene& scene) {
  const double shared_m2 = std::min(scene.source_areas.total, scene.target_areas.total);
  const auto cells_there = [&](const CellAreas& areas) {
    const double share = shared_m2 / areas.total;
    return static_cast<double>(areas.of_cell.size()) * (share > 0 && share < 1 ? share : 1);
  };
  const double across =
      std::sqrt(cells_there(scene.source_areas)) + std::sqrt(cells_there(scene.target_areas));
  return static_cast<std::size_t>(1.15 * (across + 8) * (across + 8));
}

}  // namespace

void Workload::setup(Case& c) {
  files_.emplace(c);
  job_ = &make_job(c);
  set_up_grids(c);
  settle_job(c);
  claim_files(c);
  if (job_->remaps && job_->order_2) {
    fill_stencil(*source_, *seams_, make_stencil_arrays(c), scene_->threads);
  }
  announce(c, reads_weights_ ? "reading and verifying the weights" : "finding the overlaps");
  if (job_->generates) {
    set_up_overlaps(c);
  } else {
    reads_weights_ ? read_overlaps(c) : compute_overlaps(c);
  }
}

// On large grids, the stages before and after the slices take long too.
void Workload::announce(const Case& c, const char* stage) const {
  constexpr std::size_t many_cells = 5'000'000;
  if (c.is_tool() && std::size_t{source_->cells()} + target_->cells() >= many_cells)
    std::cerr << "xgrid: " << stage << '\n';
}

void Workload::set_up_grids(Case& c) {
  source_ = make_source(c, *files_);
  target_ = make_target(c, *files_);
  const Edges edges = settle_edges(c, *source_, *target_);
  if (edges == Edges::straight) seams_ = find_cube_seams(*source_);
  if (method_of(c) != first_order && !seams_) {
    throw Error(c.text("interp_method"),
                has_cube_faces(*source_) && edges != Edges::straight
                    ? " is not defined for great-circle edges"
                    : " needs a cubed sphere of six tiles as the source",
                "; use conserve_order1");
  }
  scene_.emplace(*source_, *target_, edges, c.real("sliver_threshold"),
                 static_cast<int>(c.integer("nthreads")));
  job_->source_cells = source_->cells();
  job_->target_cells = target_->cells();
  job_->cube_side = source_->tiles()[0].nx;
  job_->edges = edges;
  if (c.is_tool()) describe_grids(*scene_, std::cerr);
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
  if (job_->remaps) chunks_.emplace(c, *job_, *scene_, seams_.has_value(), *files_);
  job_->order_2 = method_of(c) != first_order || (chunks_ && chunks_->needs_order_2());
}

void Workload::claim_files(const Case& c) {
  if (remap_files_ && !reads_weights_) {
    std::ostringstream method;
    method << job_->order_2 << static_cast<int>(job_->edges) << std::hexfloat
           << c.real("sliver_threshold");
    remap_files_->claim(method.str(), *files_);
  }
  if (c.has("esmf_file")) files_->claim(c.text("esmf_file"));
  if (c.has("write_mosaic")) claim_cube_mosaic(*source_, c.text("write_mosaic"), *files_);
}

void Workload::set_up_overlaps(Case& c) {
  make_overlap_arrays(c, likely_overlaps(*scene_));
  make_grid_arrays(c, "source", *source_);
  make_grid_arrays(c, "target", *target_);
}

// As the input of `apply`.
void Workload::compute_overlaps(Case& c) {
  CpuIndexedSearch search(scene_->grids, scene_->threads);
  search.run(make_overlap_arrays(c, search.run({})));
  accept_computed(c);
}

void Workload::read_overlaps(Case& c) {
  OverlapList stored = remap_files_->read(job_->order_2, *files_);
  if (job_->order_2 && stored.distance.empty()) {
    stored.resize(stored.area.size(), true);
    find_distances(scene_->grids, stored.room(), scene_->threads);
  }
  check_stored(c, stored);
  const OverlapRoom room = make_overlap_arrays(c, stored.area.size());
  std::ranges::copy(stored.source, room.source);
  std::ranges::copy(stored.target, room.target);
  std::ranges::copy(stored.area, room.area);
  std::ranges::copy(stored.distance, room.distance);
  report_overlaps(c);
}

void Workload::check_stored(const Case& c, OverlapList& stored) {
  const auto fault = [&]() -> std::string {
    try {
      cover_ = check_overlaps(*scene_, as_filled(stored.room()), Origin::file, c.seed());
      return {};
    } catch (const assay::Wrong& wrong) {
      return wrong.what();
    }
  };
  const std::string first = fault();
  if (first.empty()) return;
  const std::size_t repaired = repair_poles(*scene_, stored);
  if (const std::string left = repaired > 0 ? fault() : first; !left.empty())
    remap_files_->refuse(left);
  std::cerr << "xgrid: " << remap_files_->name()
            << " is for these grids, but wrong at a pole: " << first << ". The weights of the "
            << repaired << " cells round the poles were worked out afresh\n";
}

void Workload::accept_computed(Case& c) {
  const Overlaps overlaps = weights_of(c).overlaps;
  cover_ = check_overlaps(*scene_, overlaps, Origin::computed, c.seed());
  if (overlaps.size == 0) throw Error(source_->name(), " and ", target_->name(), " do not overlap");
  report_overlaps(c);
}

void Workload::report_overlaps(Case& c) {
  const Overlaps overlaps = weights_of(c).overlaps;
  c.report("overlaps", static_cast<double>(overlaps.size));
  c.declare({.items = static_cast<double>(overlaps.size * (chunks_ ? chunks_->all_slices() : 1))});
  c.report("closure", worst_closure(*scene_, cover_));
  if (scene_->is_global()) c.report("lost_area", 1 - cover_.total / earth_area_m2);
  const bool is_first = !std::exchange(closure_reported_, true);
  if (is_first && cover_.covered_twice > 0) {
    std::cerr << "xgrid: cells of one grid lie on each other over " << 100 * cover_.covered_twice
              << "% of the area, where both count\n";
  }
  if (!c.boolean("check_conserve")) return;
  if (is_first) report_closure(*scene_, cover_, std::cout);
  require_closure(*scene_, cover_);
}

void Workload::verify(Case& c) {
  if (job_->generates && job_->is_first_chunk) {
    announce(c, "verifying the overlaps");
    require_one_overlap_count(c);
    accept_computed(c);
  }
  if (chunks_) chunks_->verify(c, cover_);
}

void Workload::write_files(Case& c) {
  if (chunks_) chunks_->finish(c);
  announce(c, "writing the files");
  const Storage storage = chunks_ ? chunks_->storage() : chosen_storage(c);
  if (remap_files_ && !reads_weights_)
    remap_files_->write(weights_of(c).overlaps, storage, *files_);
  if (c.has("esmf_file")) {
    write_esmf_file(files_->create(c.text("esmf_file"), storage), *scene_, weights_of(c).overlaps,
                    history_line(c));
  }
  if (c.has("write_mosaic")) write_cube_mosaic(*source_, c.text("write_mosaic"), storage, *files_);
  files_->commit();
}

void Workload::show(Case& c, assay::Drawing& drawing) const {
  if (!chunks_) {
    draw_maps(drawing, *scene_, "cell area in m²", scene_->source_areas.of_cell,
              scene_->target_areas.of_cell);
    return;
  }
  draw_maps(drawing, *scene_, chunks_->name_of(0), c.input<double>("fields"),
            c.output<double>("remapped"));
}

}  // namespace xgrid

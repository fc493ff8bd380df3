#include "chunks.hpp"

#include "history.hpp"
#include "parameters.hpp"
#include "proof/conservation.hpp"
#include "remap/test_fields.hpp"

#include <assay/support/random.hpp>

#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace xgrid {

using assay::Case;

Chunks::Chunks(Case& c, Job& job, const Scene& scene, bool can_use_order_2, FileBatch& files)
    : job_(job), scene_(scene) {
  if (c.has("input_file")) {
    reader_.emplace(field_request(c, can_use_order_2), scene, files);
    job.has_scales = reader_->needs_scales();
    job.has_extremes = reader_->any_has(largest | smallest);
    const auto fields = reader_->fields();
    storage_ = reader_->file().storage_of(fields.empty() ? reader_->file().variables().at(0)
                                                         : fields[0].data.variable());
  }
  storage_ = chosen_storage(c, storage_);
  job.slices = capacity(c);
  c.set("slices", job.slices);
  room_ = make_slice_arrays(c, scene.target_areas.of_cell);
  if (!reader_) {
    draw_test_fields(c);
    std::fill(room_.recipes.begin(), room_.recipes.end(), method_of(c));
    return;
  }
  load();
  if (const auto path = output_path(c, scene.source)) {
    writer_.emplace(OutputRequest{*path, c.boolean("standard_dimension"), c.boolean("target_grid"),
                                  storage_, history_line(c)},
                    *reader_, scene, files);
  }
  // The integrals that check_conserve prints would break into a terminal's line.
  if (c.is_tool())
    progress_.emplace(std::cerr, isatty(STDERR_FILENO) != 0 && !c.boolean("check_conserve"));
}

void Chunks::draw_test_fields(const Case& c) {
  if (reader_) return;
  test_phase_ = 360 * assay::Random(c.seed()).uniform();
  fill_test_fields(scene_.source, test_phase_, room_.values, scene_.threads);
  for (const CellIndex cell : scene_.odd_sources.twisted) {
    for (std::size_t at = cell; at < room_.values.size(); at += job_.source_cells)
      room_.values[at] = missing;
  }
}

std::size_t Chunks::capacity(const Case& c) const {
  if (!reader_) return c.integer_or("slices", slices_per_pass);
  if (!c.is_tool()) return all_slices();
  constexpr std::size_t chunk_values = 1 << 22;  // Larger chunks fall out of the caches.
  const std::size_t pass_values =
      slices_per_pass * (std::size_t{job_.source_cells} + job_.target_cells);
  // A whole pass takes no longer than one slice, so it is worth more memory.
  const std::size_t least = pass_values <= 16 * chunk_values ? slices_per_pass : 1;
  const std::size_t fitting = std::max(chunk_values / pass_values * slices_per_pass, least);
  return std::min<std::size_t>(all_slices(), c.integer_or("slices", fitting));
}

void Chunks::load() {
  const auto slices = reader_->slices().subspan(first_slice_);
  const std::size_t cells = job_.source_cells;
  job_.slices = std::min(slices.size(), room_.recipes.size());
  for (std::size_t row = 0; row < job_.slices; ++row) {
    room_.recipes[row] = slices[row].field->recipe;
    reader_->read(slices[row], room_.values.subspan(row * cells, cells),
                  job_.has_scales ? room_.scales.subspan(row * cells, cells) : room_.scales);
  }
  integrals_reported_ = false;
}

void Chunks::verify(Case& c, const Cover& cover) {
  AsWritten as_written;
  if (c.boolean("check_conserve")) {
    as_written = [&](std::size_t row, double result) {
      if (!writer_) return result;
      return reader_->slices()[first_slice_ + row].field->data.packing().as_written(result);
    };
  }
  if (!by_target_ || (job_.generates && job_.is_first_chunk)) by_target_.emplace(weights_of(c));
  const std::vector<Integrals> integrals =
      check_slices(scene_, cover, weights_of(c), *by_target_, slices_of(c), as_written);
  if (!reader_ && c.draw() == 0 && !c.is_from_file("fields")) {
    c.report("field_error",
             test_field_error(scene_.target, test_phase_, scene_.target_areas.of_cell,
                              c.output<double>("remapped"), scene_.threads));
  }
  if (!c.boolean("check_conserve") || std::exchange(integrals_reported_, true)) return;
  for (std::size_t row = 0; row < integrals.size(); ++row)
    report_integrals(name_of(row), integrals[row], std::cout);
}

std::string Chunks::name_of(std::size_t row) const {
  return reader_ ? reader_->slices()[first_slice_ + row].describe()
                 : "test field " + std::to_string(row + 1);
}

void Chunks::store(const Case& c) {
  const std::size_t cells = job_.target_cells;
  for (std::size_t row = 0; row < job_.slices; ++row) {
    writer_->write(reader_->slices()[first_slice_ + row],
                   c.output<double>("remapped").subspan(row * cells, cells));
  }
}

bool Chunks::advance(const Case& c) {
  if (first_slice_ + job_.slices == all_slices()) return false;
  store(c);
  first_slice_ += job_.slices;
  job_.is_first_chunk = false;
  if (progress_) progress_->show(first_slice_, all_slices());
  load();
  return true;
}

void Chunks::finish(const Case& c) {
  progress_.reset();
  if (!writer_) return;
  store(c);
  writer_->close();
}

}  // namespace xgrid

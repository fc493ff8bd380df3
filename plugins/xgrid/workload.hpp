#pragma once

#include "chunks.hpp"
#include "files/remap_file.hpp"
#include "parameters.hpp"

#include <assay/drawing.hpp>

namespace xgrid {

class Workload {
 public:
  static void resolve(assay::Case& c) { resolve_parameters(c); }
  void setup(assay::Case& c);
  // Only the test fields of `apply` are new. With new fields, `both` would still time the same
  // search.
  void redraw(assay::Case& c) {
    if (!job_->generates) chunks_->draw_test_fields(c);
  }
  void verify(assay::Case& c);
  bool next_chunk(assay::Case& c) { return chunks_ && chunks_->advance(c); }
  void write_files(assay::Case& c);
  void show(assay::Case& c, assay::Drawing& drawing) const;

 private:
  void announce(const assay::Case& c, const char* stage) const;
  void set_up_grids(assay::Case& c);
  void settle_job(assay::Case& c);
  void claim_files(const assay::Case& c);
  void set_up_overlaps(assay::Case& c);
  void compute_overlaps(assay::Case& c);
  void read_overlaps(assay::Case& c);
  void check_stored(const assay::Case& c, OverlapList& stored);
  void accept_computed(assay::Case& c);
  void report_overlaps(assay::Case& c);

  // First, so that the netCDF files are closed before their staged copies go.
  std::optional<FileBatch> files_;
  std::optional<Grid> source_;
  std::optional<Grid> target_;
  std::optional<Scene> scene_;
  std::optional<std::vector<TileSeams>> seams_;  // If the grids allow order 2.
  std::optional<RemapFiles> remap_files_;
  std::optional<Chunks> chunks_;  // If the case remaps.

  Job* job_ = nullptr;
  bool reads_weights_ = false;
  Cover cover_;
  bool closure_reported_ = false;
};

}  // namespace xgrid

#pragma once

#include "arrays.hpp"
#include "files/field_writer.hpp"
#include "files/remap_file.hpp"
#include "geometry/seams.hpp"
#include "parameters.hpp"
#include "proof/slice_check.hpp"

namespace xgrid {

class Workload {
 public:
  static void resolve(assay::Case& c) { resolve_parameters(c); }
  void setup(assay::Case& c);
  void verify(assay::Case& c);
  bool next_chunk(assay::Case& c);
  void write_files(assay::Case& c);

 private:
  void set_up_grids(assay::Case& c);
  void settle_job(assay::Case& c);
  void set_up_overlaps(assay::Case& c);
  void read_overlaps(assay::Case& c);
  void set_up_slices(assay::Case& c);
  std::size_t chunk_capacity(const assay::Case& c) const;
  void accept_overlaps(assay::Case& c, Origin origin);
  void load_chunk();
  void store_chunk(const assay::Case& c);
  Storage storage(const assay::Case& c) const;

  FileBatch files_;  // First, so that the netCDF files are closed before their staged copies go.
  std::optional<Grid> source_;
  std::optional<Grid> target_;
  std::optional<Scene> scene_;
  std::optional<std::vector<TileSeams>> seams_;  // If the grids allow order 2.
  std::optional<RemapFiles> remap_files_;
  std::optional<FieldReader> reader_;
  std::optional<FieldWriter> writer_;

  Job* job_ = nullptr;
  bool reads_weights_ = false;
  Cover cover_;
  SliceRoom room_;
  std::size_t first_slice_ = 0;
  double test_phase_ = 0;
  bool closure_reported_ = false;
  bool integrals_reported_ = false;
};

}  // namespace xgrid

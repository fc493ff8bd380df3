#pragma once

#include "arrays.hpp"
#include "files/field_writer.hpp"
#include "progress.hpp"
#include "proof/slice_check.hpp"

namespace xgrid {

// The slices of a case that remaps, from the data file to the output, or else test fields. An
// experiment has them all in one chunk; a tool works through them in bounded memory.
class Chunks {
 public:
  // Makes the slices' arrays, and loads the first chunk.
  Chunks(assay::Case& c, Job& job, const Scene& scene, bool can_use_order_2, FileBatch& files);

  std::size_t all_slices() const { return reader_ ? reader_->slices().size() : job_.slices; }
  bool needs_order_2() const { return reader_ && reader_->any_has(second_order); }
  const Storage& storage() const { return storage_; }

  std::string name_of(std::size_t row) const;  // Of a slice of this chunk.

  void draw_test_fields(const assay::Case& c);  // Unless the slices are a file's.
  void verify(assay::Case& c, const Cover& cover);
  // Stores this chunk and loads the next, unless it is the last, which finish stores.
  bool advance(const assay::Case& c);
  void finish(const assay::Case& c);

 private:
  std::size_t capacity(const assay::Case& c) const;
  void load();
  void store(const assay::Case& c);

  Job& job_;
  const Scene& scene_;
  std::optional<FieldReader> reader_;
  std::optional<FieldWriter> writer_;
  std::optional<OverlapsByTarget> by_target_;
  std::optional<Progress> progress_;
  Storage storage_;
  SliceRoom room_;
  std::size_t first_slice_ = 0;
  double test_phase_ = 0;
  bool integrals_reported_ = false;
};

}  // namespace xgrid

// The files that a case writes or is compared with.
#pragma once

#include "arrays.hpp"
#include "files/expected_scores.hpp"
#include "files/number_row.hpp"

#include <assay/support/staged_stream.hpp>

#include <optional>

namespace cnn {

template <class Real>
class CaseFiles {
 public:
  // Fails now, not after the work, if a file cannot be written.
  explicit CaseFiles(const assay::Case& c) : shape_(shape_of(c)) {
    if (c.has("expected_file")) expected_.emplace(c.text("expected_file"), c.real("tolerance"));
    if (c.has("output_file")) scores_.emplace(c.text("output_file"));
    if (c.has("write_cnn")) network_.emplace(c.text("write_cnn"));
    if (c.has("write_input")) images_.emplace(c.text("write_input")) << c.integer("images") << '\n';
  }

  // Takes the verified batches in order.
  void add(const Batch<Real>& batch) {
    const std::span<const Real> scores(batch.scores, batch.size * shape_.outputs);
    if (expected_) expected_->compare(scores, shape_.outputs);
    if (scores_) write_rows(*scores_, scores, shape_.outputs);
    for (std::size_t index = 0; images_ && index < batch.size; ++index) {
      write_rows(*images_, {batch.part(shape_, index, 1).images, std::size_t{1} * shape_.pixels()},
                 shape_.input_side);
      *images_ << '\n';
    }
  }

  void commit(const assay::Case& c) {
    if (network_) {
      write_rows(*network_, c.input<Real>("filter_taps"), shape_.taps());
      *network_ << '\n';
      write_rows(*network_, c.input<Real>("weights"), shape_.activations());
    }
    for (auto* file : {&network_, &images_, &scores_}) {
      if (*file) (*file)->commit();
    }
  }

  void conclude_comparison() {
    if (expected_) expected_->conclude();
  }

 private:
  static void write_rows(assay::StagedStream& file, std::span<const Real> values,
                         std::size_t length) {
    std::string text;
    for (; !values.empty(); values = values.subspan(length)) {
      text.clear();
      append_row(text, values.first(length));
      file << text;
      file.check();
    }
  }

  Shape shape_;
  std::optional<ExpectedScores> expected_;
  std::optional<assay::StagedStream> scores_;
  std::optional<assay::StagedStream> network_;
  std::optional<assay::StagedStream> images_;
};

}  // namespace cnn

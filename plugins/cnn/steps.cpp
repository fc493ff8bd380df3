#include "steps.hpp"

#include "case_files.hpp"
#include "exact_scores.hpp"
#include "files/image_reader.hpp"
#include "files/network_file.hpp"

#include <assay/support/random.hpp>
#include <assay/support/simd.hpp>
#include <assay/support/stopwatch.hpp>

#include <cmath>
#include <iostream>

namespace cnn {
namespace {

using assay::Case;

constexpr std::size_t chunk_bytes = 32 << 20;

enum Stream : std::uint8_t { filter_stream, weight_stream, first_image_stream };

template <class Real>
void draw(std::span<Real> values, assay::Random random) {
  assay::with_simd<64>([&] {
    for (Real& value : values) value = static_cast<Real>(20 * random.uniform() - 10);
  });
}

// What the files hold must agree with what was asked for.
void record_shape(Case& c, const Shape& shape) {
  for (const auto& [name, value] : {std::pair("input_side", shape.input_side),
                                    {"filter_side", shape.filter_side},
                                    {"filters", shape.filters},
                                    {"outputs", shape.outputs}}) {
    if (c.has(name) && c.integer(name) != value) {
      throw assay::Error(name, " is given as ", c.integer(name), ", but the files have ", value);
    }
    c.set(name, value);
  }
}

// The host copies it in too, but only after the exact scores have been worked out.
template <class Real>
void take_from_file(const Case& c, const char* name, std::span<Real> input) {
  const auto numbers = c.from_file<Real>(name);
  if (!std::ranges::all_of(numbers, [](Real number) { return std::isfinite(number); }))
    throw assay::Error("the file of '", name, "' holds a number that is not finite");
  if (numbers.size() == input.size()) std::ranges::copy(numbers, input.begin());
}

template <class Real>
class TypedSteps : public Steps {
 public:
  explicit TypedSteps(Case& c) {
    std::optional<NetworkFile<Real>> network;
    if (c.has("cnn_file")) network = read_network<Real>(c.text("cnn_file"));
    settle_shape(c, network ? &network->shape : nullptr);
    files_.emplace(c);
    make_network(c, network);
    make_batch(c);
    load_batch(c);
    const auto images = static_cast<double>(total_);
    c.declare({.items = images,
               .bytes = images * shape_.pixels() * sizeof(Real),
               .operations = 2 * images * shape_.activations() * (shape_.taps() + shape_.outputs)});
  }

  void redraw(Case& c) override {
    if (reader_ || c.is_from_file("pixels")) return;
    loaded_ = 0;
    load_batch(c);
  }

  void verify(Case& c) override { exact_->check(c.output<Real>("scores").data()); }

  bool next_chunk(Case& c) override {
    if (loaded_ == total_) return false;
    files_->add(batch_of<Real>(c));
    load_batch(c);
    return true;
  }

  void write_files(Case& c) override {
    files_->add(batch_of<Real>(c));
    files_->commit(c);
    if (reader_)
      c.report("parse_bytes_per_s", static_cast<double>(reader_->bytes_read()) / parse_s_);
    if (c.is_tool()) {
      const assay::Times times = c.times();
      std::cout << std::llround((times.upload_s + times.run_s + times.download_s) * 1e6)
                << " microseconds of actual work done\n"
                << std::flush;
    }
    files_->conclude_comparison();  // Whatever it finds, the results are whole and verified.
  }

 private:
  void settle_shape(Case& c, const Shape* from_file) {
    shape_ = from_file != nullptr ? *from_file : shape_of(c);
    const int least_side = from_file != nullptr ? shape_.input_side : shape_.filter_side;
    const int most_side = from_file != nullptr ? least_side + shape_.filter_side - 1 : largest_side;
    total_ = c.has("input_file") ? 0 : c.integer("images");
    if (c.has("input_file")) {
      timed([&] { reader_.emplace(c.text("input_file"), least_side, most_side); });
      shape_.input_side = reader_->side();
      total_ = reader_->count();
    }
    if (shape_.filter_side > shape_.input_side)
      throw assay::Skipped("the filter is larger than the input");
    if (std::int64_t{shape_.filters} * shape_.patches() > most_activations)
      throw assay::Skipped("more than 2^30 activations");
    c.set("images", total_);
    if (from_file != nullptr && !reader_ && c.has("input_side")) {
      shape_.input_side = std::clamp(shape_of(c).input_side, least_side, most_side);
    }
    record_shape(c, shape_);
  }

  void make_network(Case& c, const std::optional<NetworkFile<Real>>& file) const {
    const auto filters =
        c.make_input<Real>("filter_taps", {shape_.filters, shape_.filter_side, shape_.filter_side});
    const auto weights = c.make_input<Real>("weights", {shape_.outputs, shape_.activations()});
    if (file) {
      std::ranges::copy(file->filters, filters.begin());
      std::ranges::copy(file->weights, weights.begin());
    } else {
      draw(filters, assay::Random(c.seed(), filter_stream));
      draw(weights, assay::Random(c.seed(), weight_stream));
    }
    take_from_file(c, "filter_taps", filters);
    take_from_file(c, "weights", weights);
  }

  void make_batch(Case& c) {
    std::size_t room = total_;
    if (reader_) {
      // A count far beyond the data is to fail as that, not for lack of memory.
      std::error_code unknown_size;
      const std::size_t bytes = std::filesystem::file_size(c.text("input_file"), unknown_size);
      if (!unknown_size) room = std::min(room, bytes / shape_.pixels() + 1);
      const std::size_t image_bytes =
          shape_.pixels() * sizeof(Real) +
          shape_.outputs * (sizeof(Real) + sizeof(typename ExactScores<Real>::Score));
      if (c.is_tool()) room = std::min(room, chunk_bytes / image_bytes + 1);
    }
    const std::uint32_t place = c.text("data_on") == "host" ? ASSAY_ON_HOST : 0;
    pixels_ = c.make_input<Real>("pixels", {room, shape_.input_side, shape_.input_side}, place);
    // Those beyond a short last chunk stay poisoned; verify rejects a NaN in the others.
    c.make_output<Real>("scores", {room, shape_.outputs},
                        place | ASSAY_MAY_HOLD_NAN | ASSAY_RUN_ONLY);
    batch_size_ =
        c.make_input<std::size_t>("batch_size", {1}, ASSAY_ON_HOST | ASSAY_DERIVED).data();
  }

  void load_batch(Case& c) {
    const std::size_t pixels = shape_.pixels();
    const std::size_t size = *batch_size_ = std::min(pixels_.size() / pixels, total_ - loaded_);
    const auto threads = static_cast<int>(c.integer("threads"));
    if (reader_) {
      timed([&] { reader_->read(pixels_.first(size * pixels), threads); });
    } else {
#pragma omp parallel for
      for (std::size_t image = 0; image < size; ++image) {
        draw(pixels_.subspan(image * pixels, pixels),
             assay::Random(c.seed(), first_image_stream + image));
      }
    }
    take_from_file(c, "pixels", pixels_);
    exact_.emplace(network_of<Real>(c), batch_of<Real>(c), loaded_);
    loaded_ += size;
  }

  template <class Parse>
  void timed(Parse parse) {
    const assay::Stopwatch watch;
    parse();
    parse_s_ += watch.seconds();
  }

  Shape shape_;
  std::size_t total_ = 0;
  std::size_t loaded_ = 0;
  std::span<Real> pixels_;
  std::size_t* batch_size_ = nullptr;
  double parse_s_ = 0;
  std::optional<ImageReader> reader_;
  std::optional<ExactScores<Real>> exact_;
  std::optional<CaseFiles<Real>> files_;
};

}  // namespace

std::unique_ptr<Steps> set_up_steps(Case& c) {
  return with_precision(c, [&]<class Real>(Real) -> std::unique_ptr<Steps> {
    return std::make_unique<TypedSteps<Real>>(c);
  });
}

}  // namespace cnn

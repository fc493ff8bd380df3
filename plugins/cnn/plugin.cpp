// cnn: inference of a small convolutional network. docs/cnn.md describes it and the variants.
#include "arrays.hpp"
#include "engines.hpp"
#include "steps.hpp"

#include <assay/plugin.hpp>

namespace cnn {
namespace {

using assay::Case;

class Workload {
 public:
  static void resolve(Case& c) {
    if (!c.has("data_on")) c.set("data_on", c.has("input_file") ? "host" : "device");
  }

  void setup(Case& c) { steps_ = set_up_steps(c); }
  void redraw(Case& c) { steps_->redraw(c); }
  void verify(Case& c) { steps_->verify(c); }
  bool next_chunk(Case& c) { return steps_->next_chunk(c); }
  void write_files(Case& c) { steps_->write_files(c); }

 private:
  std::unique_ptr<Steps> steps_;
};

// Maker::make<Real>(c) makes the engine.
template <class Maker>
class Inference {
 public:
  void setup(Case& c) {
    with_precision(c, [&]<class Real>(Real) {
      infer_ = [engine = std::shared_ptr(Maker::template make<Real>(c))](Case& current) {
        engine->infer(batch_of<Real>(current), [&](const char* phase) { current.phase(phase); });
      };
    });
  }
  void run(Case& c) { infer_(c); }

 private:
  std::function<void(Case&)> infer_;
};

struct Serial {
  template <class Real>
  static EnginePointer<Real> make(const Case& c) {
    return make_cpu_serial(network_of<Real>(c));
  }
};

struct FusedOnCpu {
  template <class Real>
  static EnginePointer<Real> make(const Case& c) {
    return make_cpu_fused(network_of<Real>(c), static_cast<int>(c.integer("threads")));
  }
};

#ifdef ASSAY_WITH_CUDA
template <class Real>
EnginePointer<Real> fed(const Case& c, EnginePointer<Real> engine) {
  if (c.text("data_on") == "device") return engine;
  return make_host_feed(std::move(engine), shape_of(c), whole_batch_of<Real>(c), c.stream());
}

struct Layers {
  template <class Real>
  static EnginePointer<Real> make(const Case& c) {
    return fed(c, make_cuda_layers(network_of<Real>(c), c.stream()));
  }
};

struct FusedOnGpu {
  template <class Real>
  static EnginePointer<Real> make(const Case& c) {
    if (!has_fast_float64_tensor_cores())
      c.remark("this GPU or its code has no fast float64 tensor cores, so a slower path is taken");
    return fed(c, make_cuda_fused(network_of<Real>(c), whole_batch_of<Real>(c).size, c.stream()));
  }
};
#endif

void declare_parameters(assay::Plugin& plugin) {
  plugin.text("cnn_file", "The network; random if not given").input_path().positional();
  plugin.text("input_file", "The images; random if not given")
      .input_path()
      .positional()
      .instead_of("images");
  plugin.text("output_file", "Where to write the scores").output_path().positional();
  plugin.integer("images", "How many random ones", 250).range(0, 1 << 30);
  plugin.text("precision", "Of the numbers and their arithmetic", "float64")
      .choices({"float64", "float32"});
  plugin.integer("input_side", "In pixels; as in the files, or 100").range(1, largest_side);
  plugin.integer("filter_side", "In pixels, and the stride; as in cnn_file, or 5")
      .range(1, largest_side);
  plugin.integer("filters", "As in cnn_file, or 10").range(1, 1 << 20);
  plugin.integer("outputs", "Scores per image; as in cnn_file, or 10").range(1, 1 << 16);
  plugin.text("data_on", "Where a GPU finds images and leaves scores; host with an input_file")
      .choices({"device", "host"})
      .per_variant();
  plugin.threads("threads", "CPU threads, also for parsing; 0 for every core");
  plugin.text("expected_file", "Scores to compare with").input_path();
  plugin.real("tolerance", "Relative difference that the comparison accepts", 1e-9)
      .at_least(0)
      .needs({"expected_file"});
  plugin.text("write_cnn", "Where to write the network").output_path();
  plugin.text("write_input", "Where to write the images").output_path();
}

}  // namespace
}  // namespace cnn

ASSAY_PLUGIN(plugin) {
  using namespace cnn;
  plugin.workload<Workload>("cnn", "Inference of a small convolutional network");
  declare_parameters(plugin);
  plugin.metric("parse_bytes_per_s", "Rate of reading input_file", "B/s");
  plugin.output("scores", "images x outputs");
  plugin.output("pixels", "images x input_side x input_side");
  plugin.output("filter_taps", "filters x filter_side x filter_side");
  plugin.output("weights", "outputs x activations");
  plugin.check("images: [0, 1, 17], precision: [float64, float32]");
  plugin.check("images: 3, data_on: host, threads: 3");
  plugin.check("images: 33, input_side: 21, filter_side: [1, 7, 21], filters: 3, outputs: [1, 37]");

  plugin.variant<Inference<Serial>>("cpu.serial",
                                    "Three layers of plain loops, an image at a time");
  plugin.variant<Inference<FusedOnCpu>>("cpu.fused", "One pass; SIMD and threads")
      .uses({"threads"})
      .preferred();
#ifdef ASSAY_WITH_CUDA
  plugin.variant<Inference<Layers>>("cuda.layers", "Three kernels for every image")
      .uses({"data_on"});
  plugin.variant<Inference<FusedOnGpu>>("cuda.fused", "Matrix products that read each image once")
      .uses({"data_on"})
      .preferred();
#endif
}

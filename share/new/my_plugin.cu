#include <assay/plugin.hpp>
#include <assay/support/random.hpp>

// The workload: makes the inputs, and checks an answer.
struct Squares {
  void setup(assay::Case& c) {
    const auto x = c.make_input<float>("x", {c.integer("n")});
    assay::Random random(c.seed());
    for (float& value : x) value = static_cast<float>(random.uniform());
    c.make_output<float>("y", {x.size()});
    c.declare({.items = 1.0 * x.size(), .bytes = 2.0 * x.size_bytes()});
  }

  void verify(assay::Case& c) {
    const auto x = c.input<float>("x");
    const auto y = c.output<float>("y");
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (y[i] != x[i] * x[i]) throw assay::Wrong("y[", i, "] is ", y[i], ", not ", x[i] * x[i]);
    }
  }
};

// The variants: only run is timed.
struct Loop {
  void run(assay::Case& c) {
    const auto x = c.input<float>("x");
    const auto y = c.output<float>("y");
    for (std::size_t i = 0; i < x.size(); ++i) y[i] = x[i] * x[i];
  }
};

#ifdef __CUDACC__
__global__ void square_each(const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] * x[i];
}

struct Kernel {
  void run(assay::Case& c) {
    constexpr int threads = 128;
    const auto x = c.input<float>("x");  // Device memory here.
    const auto y = c.output<float>("y");
    square_each<<<x.size() / threads + 1, threads, 0, c.stream()>>>(x.data(), y.data(), x.size());
  }
};
#endif

ASSAY_PLUGIN(plugin) {
  plugin.workload<Squares>("my_plugin", "Squares an array");
  plugin.integer("n", "Elements", 1 << 20).at_least(1);
  plugin.check("n: [1, 127, 128, 129, 100003]");
  plugin.variant<Loop>("cpu.loop", "One thread").baseline();
#ifdef __CUDACC__
  plugin.variant<Kernel>("cuda.kernel", "A thread per element").gated();
#endif
}

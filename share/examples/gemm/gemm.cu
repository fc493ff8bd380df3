// The example of docs/tuning.md: c = a b, for square matrices of float32.
// assay: -Xcompiler=-march=native
#include <assay/plugin.hpp>
#include <assay/support/random.hpp>

#ifdef __CUDACC__
#include <cublas_v2.h>
#endif

struct Gemm {
  void setup(assay::Case& c) {
    const std::int64_t n = c.integer("n");
    assay::Random random(c.seed());
    for (const char* name : {"a", "b"})
      for (float& value : c.make_input<float>(name, {n, n}))
        value = static_cast<float>(2 * random.uniform() - 1);
    c.make_output<float>("c", {n, n});
    c.declare({.operations = 2.0 * n * n * n});
  }

  // In float64, a block of the answer at a time, so that it stays in the cache.
  void reference(assay::Case& c) {
    constexpr std::int64_t rows = 32, columns = 128, depth = 8;
    const std::int64_t n = c.integer("n");
    const float* a = c.input<float>("a").data();
    const float* b = c.input<float>("b").data();
    double* right = c.output<double>("c").data();
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (std::int64_t left = 0; left < n; left += columns) {
      for (std::int64_t top = 0; top < n; top += rows) {
        const std::int64_t height = std::min(rows, n - top), width = std::min(columns, n - left);
        alignas(64) double sums[rows][columns] = {};
        alignas(64) double strip[depth][columns] = {};
        for (std::int64_t k = 0; k < n; k += depth) {
          const std::int64_t terms = std::min(depth, n - k);
          for (std::int64_t d = 0; d < terms; ++d)
            std::copy_n(b + (k + d) * n + left, width, strip[d]);
          for (std::int64_t i = 0; i < height; ++i) {
            double factors[depth] = {};
            for (std::int64_t d = 0; d < depth; ++d)
              factors[d] = d < terms ? a[(top + i) * n + k + d] : 0;
            for (std::int64_t j = 0; j < columns; ++j)
              for (std::int64_t d = 0; d < depth; ++d) sums[i][j] += factors[d] * strip[d][j];
          }
        }
        for (std::int64_t i = 0; i < height; ++i)
          std::copy_n(sums[i], width, right + (top + i) * n + left);
      }
    }
  }
};

struct Loops {
  void run(assay::Case& c) {
    const std::int64_t n = c.integer("n");
    const auto a = c.input<float>("a"), b = c.input<float>("b");
    const auto out = c.output<float>("c");
    std::ranges::fill(out, 0);
    for (std::int64_t i = 0; i < n; ++i)
      for (std::int64_t k = 0; k < n; ++k)
        for (std::int64_t j = 0; j < n; ++j) out[i * n + j] += a[i * n + k] * b[k * n + j];
  }
};

struct Blocked {
  void run(assay::Case& c) {
    const auto gemm = c.function<void(const float*, const float*, float*)>("gemm");
    gemm(c.input<float>("a").data(), c.input<float>("b").data(), c.output<float>("c").data());
  }
};

struct Tiled {
  void run(assay::Case& c) {
    const auto n = c.integer("n"), bm = c.integer("bm"), bn = c.integer("bn");
    const auto threads = (bm / c.integer("tm")) * (bn / c.integer("tn"));
    c.launch("gemm", {.grid = {(n + bn - 1) / bn, (n + bm - 1) / bm}, .block = threads},
             c.input<float>("a"), c.input<float>("b"), c.output<float>("c"));
  }
};

#ifdef __CUDACC__
struct Cublas {
  cublasHandle_t handle = nullptr;
  ~Cublas() { cublasDestroy(handle); }

  static void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw assay::Error(cublasGetStatusString(status));
  }
  void setup(assay::Case& c) {
    check(cublasCreate(&handle));
    check(cublasSetStream(handle, c.stream()));
  }
  void run(assay::Case& c) {
    const int n = static_cast<int>(c.integer("n"));
    const float one = 1, zero = 0;
    // cuBLAS takes columns for rows, so it is asked for b a.
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, c.input<float>("b").data(),
                      n, c.input<float>("a").data(), n, &zero, c.output<float>("c").data(), n));
  }
};
#endif

ASSAY_PLUGIN(plugin) {
  plugin.workload<Gemm>("gemm", "Multiplies two square matrices");
  plugin.integer("n", "Rows and columns", 512).range(1, 1 << 15);
  plugin.integer("bm", "Rows of a block", 64).at_least(1);
  plugin.integer("bn", "Columns of a block", 64).at_least(1);
  plugin.integer("bk", "Terms of the sum that a block takes at a time", 16).at_least(1);
  plugin.integer("tm", "Rows of a tile, which stays in registers", 4).at_least(1);
  plugin.integer("tn", "Columns of a tile", 4).at_least(1);
  plugin.check("n: [1, 63, 64, 130]");

  plugin.variant<Loops>("cpu.loops", "Three plain loops");
  plugin.variant<Blocked>("cpu.blocked", "Blocks for the cache, and tiles in registers")
      .uses({"bn", "bk", "tm", "tn"})
      .kernel("blocked.cpp", {"n"});
  plugin.variant<Tiled>("cuda.tiled", "Blocks in shared memory, and tiles in registers")
      .uses({"bm", "bn", "bk", "tm", "tn"})
      .kernel("tiled.cu", {"n"})
      .gated();
#ifdef __CUDACC__
  plugin.variant<Cublas>("cuda.cublas", "cublasSgemm, without TF32").gated();
#endif
}

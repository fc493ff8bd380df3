// The example of docs/tuning.md: c = a b, for square matrices of float32.
// It has no device code of its own, so nvcc can pass it straight to the C++ compiler.
// assay: -x c++ -Xcompiler=-march=native
#include <assay/plugin.hpp>
#include <assay/support/random.hpp>

#ifdef ASSAY_WITH_CUDA
#include <cublas_v2.h>
#endif

struct Gemm {
  void setup(assay::Case& c) {
    const std::int64_t n = c.integer("n");
    const auto a = c.make_input<float>("a", {n, n}), b = c.make_input<float>("b", {n, n});
    c.make_output<float>("c", {n, n});
    c.declare({.bytes = 3.0 * a.size_bytes(), .operations = 2.0 * n * n * n});
    const std::uint64_t seed = c.seed();
#pragma omp parallel for
    for (std::int64_t row = 0; row < n; ++row) {
      assay::Random random(seed, row);
      for (const auto matrix : {a, b})
        for (float& value : matrix.subspan(row * n, n)) value = 0x1p-31F * random.next32() - 1;
    }
  }

  // In float64. A strip of b stays in the cache, and a tile of the answer in registers.
  void reference(assay::Case& c) {
    constexpr std::int64_t rows = 4, columns = 32;
    const std::int64_t n = c.integer("n");
    const auto a = c.input<float>("a"), b = c.input<float>("b");
    const auto right = c.output<double>("c");
#pragma omp parallel for schedule(dynamic)
    for (std::int64_t left = 0; left < n; left += columns) {
      const std::int64_t width = std::min(columns, n - left);
      std::vector<double> strip(n * columns);
      for (std::int64_t k = 0; k < n; ++k)
        std::copy_n(&b[k * n + left], width, &strip[k * columns]);
      for (std::int64_t top = 0; top < n; top += rows) {
        double sums[rows][columns] = {};
        for (std::int64_t k = 0; k < n; ++k)
#pragma GCC unroll 4
          for (std::int64_t i = 0; i < rows; ++i) {
            const double factor = a[std::min(top + i, n - 1) * n + k];
#pragma omp simd simdlen(8)
            for (std::int64_t j = 0; j < columns; ++j)
              sums[i][j] += factor * strip[k * columns + j];
          }
        for (std::int64_t i = 0; i < std::min(rows, n - top); ++i)
          std::copy_n(sums[i], width, &right[(top + i) * n + left]);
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

#ifdef ASSAY_WITH_CUDA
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
#ifdef ASSAY_WITH_CUDA
  plugin.variant<Cublas>("cuda.cublas", "cublasSgemm, without TF32").gated();
#endif
}

#include "kernels/compile_kernel.hpp"
#include "support/gpu.hpp"
#include "support/kernels.hpp"

using namespace assay::host;

namespace {

constexpr const char* scale_on_gpu = R"(#include <cuda_fp16.h>
#include <cuda/std/utility>
static_assert(MODE != 1, "not this one");
extern "C" __global__ void scale(const int* x, int* y
#if MODE == 4
    , int more
#endif
) {
  __shared__ int staged[256];
  extern __shared__ volatile char rest[];
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (SHARED > 0) rest[SHARED - 1] = 1;
  if (MODE == 3) y[i + (1LL << 40)] = 0;
  while (MODE == 5 && *(volatile const int*)x >= 0) {}
  if (threadIdx.x == 0) staged[blockIdx.x % 256] = 3 + (MODE == 2);
  __syncthreads();
  if (i < N) y[i] = x[i] * staged[blockIdx.x % 256];
})";

}  // namespace

TEST_CASE("the compiler's account of a CUDA kernel is read, also from the cache", "[tuning]") {
  Sandbox box;
  const std::string source = box.write("heavy.cu", R"(// assay: --maxrregcount=32
extern "C" __global__ void heavy(float* x) {
  __shared__ float staged[512];
  float kept[COUNT];
  for (int i = 0; i < COUNT; ++i) kept[i] = x[i * 32 + threadIdx.x];
  staged[threadIdx.x] = kept[0];
  __syncthreads();
  for (int i = 0; i < COUNT; ++i) x[i * 32 + threadIdx.x] = kept[COUNT - 1 - i] * staged[i];
})");
  for (int time = 0; time < 2; ++time) {
    const KernelResources light = compile_kernel({source, "#define COUNT 2\n", "9.0"}).resources;
    CHECK(light.registers > 4);
    CHECK(light.spill_bytes == 0);
    CHECK(light.shared_bytes == 2048);
    const KernelResources heavy = compile_kernel({source, "#define COUNT 64\n", "7.5"}).resources;
    CHECK(heavy.registers == 32);
    CHECK(heavy.spill_bytes > 100);
  }
  CHECK_THROWS_WITH(compile_kernel({source, "", "9.0"}),
                    Says("heavy.cu(4): error: identifier \"COUNT\""));
}

TEST_CASE("the tutorial's kernel compiles", "[tuning]") {
  const std::string macros =
      "#define N 130\n#define BM 64\n#define BN 32\n#define BK 8\n#define TM 4\n#define TN 2\n";
  const fs::path source = bin_folder() / "../share/assay/examples/gemm/tiled.cu";
  CHECK(compile_kernel({source, macros, "9.0"}).resources.shared_bytes == 4 * 8 * (68 + 32));
}

TEST_CASE("a search on the GPU outlives every kind of failure", "[tuning][gpu]") {
  if (no_gpu()) return;
  Kernels box;
  box.write("scale.cu", scale_on_gpu);
  const Exit exit =
      box.run("variants: cuda\ntune: {over: {mode: [0, 1, 2, 3, 4, 5, 6]}, strategy: exhaustive}",
              "--set measure.timeout=8s --device 0,0");
  CHECK(exit.status == 0);
  CHECK(box.column("status") == Texts{"ok", "error", "wrong", "error", "error", "timeout", "ok"});
  CHECK_THAT(box.column("message").at(1), Says("not this one"));
  CHECK_THAT(box.column("message").at(4),
             Says("have [8, 8, 4] bytes, and those given have [8, 8]"));
}

TEST_CASE("a launch gets the shared memory that it asks for, or is skipped", "[tuning][gpu]") {
  if (no_gpu()) return;
  Kernels box;
  box.write("scale.cu", scale_on_gpu);
  box.run("variants: cuda\ncases: [{shared: 0}, {shared: 60000}, {shared: 2^20}, {block: 2048}]");
  CHECK(box.column("status") == Texts{"ok", "ok", "skipped", "skipped"});
  CHECK(box.column("message").at(1).empty());
  const Table cases = box.results().cases;
  CHECK(cases.get<Reals>("run_shared_bytes").at(1) == 1024 + 60000);
  CHECK(cases.get<Reals>("run_registers").at(1) > 0);
}

TEST_CASE("a compiled plugin's parameter is tuned on the GPU, behind the gate", "[tuning][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: boids\nvariants: cuda.naive\nbaseline: cuda.rows\nparams: {boids: 4000, steps: 2}\n"
      "tune: {over: {block_size: [32, 64, 128, 256]}}\nmeasure: {max_samples: 6, cache: " +
      std::string(GENERATE("cold", "warm")) + "}");
  CHECK(exit.status == 0);
  CHECK(box.results().cases.get<Texts>("status") == Texts(5, "ok"));
  CHECK(box.results().cases.get<Texts>("message") == Texts(5));
}

TEST_CASE("launching a compiled kernel is clean under the sanitizer", "[tuning][gpu]") {
  if (no_gpu()) return;
  Kernels box;
  box.write("scale.cu", scale_on_gpu);
  CHECK_THAT(box.runner("check compiled.so --variant cuda --sanitize").out,
             Says("clean under compute-sanitizer"));
}

#include "worker/conditions/peak_kernels.hpp"

#include "common/precisions.hpp"

#include <fmt/format.h>

namespace assay::host {
namespace {

struct Instruction {
  const char* precision;
  std::string text;   // With $ for its sums. The register x holds a zero.
  int sums;           // Registers of each thread.
  double operations;  // For each thread.
};

std::string zeros(int count) {
  return "{" + join(Names(count, "x")) + "}";
}

Instruction by_thread(const char* precision, const char* type, int lanes) {
  return {precision, fmt::format("fma.rn.{} $, $, x, x;", type), 1, 2.0 * lanes};
}

// The product of m x k and k x n elements of so many bits.
Instruction by_warp(const char* precision, const char* type, int bits, int m, int n, int k) {
  const char* sum_type = bits == 64 ? "f64" : type[0] == 's' ? "s32" : "f32";
  const int per_register = 32 * std::max(32, bits) / bits;
  return {precision,
          fmt::format(
              "mma.sync.aligned.m{0}n{1}k{2}.row.col.{3}.{4}.{4}.{3} {{$}}, {5}, {6}, {{$}};", m, n,
              k, sum_type, type, zeros(m * k / per_register), zeros(k * n / per_register)),
          m * n / 32, 2.0 * m * n * k / 32};
}

// Hopper's tensor cores reach their peak only when four warps work together, from shared memory.
Instruction by_warp_group(const char* precision, const char* type, int bits) {
  const bool is_integer = type[0] == 's';
  const int k = 256 / bits;
  const char* scales = is_integer ? "" : bits == 16 ? ", 1, 1, 0, 0" : ", 1, 1";
  return {
      precision,
      fmt::format("wgmma.mma_async.sync.aligned.m64n128k{0}.{1}.{2}.{2} {{$}}, tile, tile, 1{3};",
                  k, is_integer ? "s32" : "f32", type, scales),
      64, 2.0 * 64 * 128 * k / 128};
}

std::vector<Instruction> instructions_of(int capability) {
  std::vector<Instruction> all{by_thread("float64", "f64", 1), by_thread("float32", "f32", 1),
                               by_thread("float16", "f16x2", 2)};
  if (capability >= 80)
    all.push_back(
        by_warp("float64", "f64", 64, capability >= 90 ? 16 : 8, 8, capability >= 90 ? 16 : 4));
  if (capability == 90) {
    append(all, {by_warp_group("tf32", "tf32", 32), by_warp_group("float16", "f16", 16),
                 by_warp_group("bfloat16", "bf16", 16), by_warp_group("float8", "e4m3", 8),
                 by_warp_group("int8", "s8", 8)});
  } else if (capability < 75) {
    all.push_back({"float16",
                   "mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32 {$}, {x, x}, {x, x}, {$};", 8,
                   2.0 * 8 * 8 * 4 / 8});  // Each eight threads make a product of their own.
  } else if (capability < 80) {
    append(all, {by_warp("float16", "f16", 16, 16, 8, 8), by_warp("int8", "s8", 8, 8, 8, 16)});
  } else if (capability < 100 || capability >= 120) {  // Those between need yet another kind.
    append(all, {by_warp("tf32", "tf32", 32, 16, 8, 8), by_warp("float16", "f16", 16, 16, 8, 16),
                 by_warp("bfloat16", "bf16", 16, 16, 8, 16), by_warp("int8", "s8", 8, 16, 8, 32)});
    if (capability >= 89) all.push_back(by_warp("float8", "e4m3", 8, 16, 8, 32));
  }
  return all;
}

// Each sum starts from another value, and all are stored, so that none can be optimised away.
constexpr const char* peak_kernel_text = R"(
.visible .entry {name}(.param .u32 turns, .param .u64 nowhere) {{
  .reg .b{bits} x, sum<{sums}>;
  .reg .b64 out, tile;
  .reg .b32 left;
  .reg .pred goes_on;
  .shared .align 128 .b8 shared_tile[4096];
  ld.param.u32 left, [turns];
  ld.param.u64 out, [nowhere];
  cvt.u{bits}.u64 x, out;
  mov.u64 tile, shared_tile;
  bfe.u64 tile, tile, 4, 14;
  or.b64 tile, tile, 0x1000080000; // Steps of 128 and 256 bytes between its parts.
{start}
turn:
{work}
  sub.u32 left, left, 1;
  setp.ne.u32 goes_on, left, 0;
  @goes_on bra turn;
{wait}
  setp.eq.u64 goes_on, out, 0;
  @goes_on ret;
{store}
}}
)";

void add_kernel(PeakKernels& made, const Instruction& instruction) {
  const bool is_async = instruction.text.starts_with("wgmma");
  const int bits = std::string_view(instruction.precision) == "float64" ? 64 : 32;
  const int chains = is_async ? 1 : 8;
  const int count = is_async ? 4 : instruction.sums == 1 ? 512 : 64;
  std::string start;
  std::string store;
  for (int sum = 0; sum < chains * instruction.sums; ++sum) {
    start += fmt::format("xor.b{0} sum{1}, x, {1};\n", bits, sum);
    store += fmt::format("st.global.b{} [out + {}], sum{};\n", bits, 8 * sum, sum);
  }
  std::string work = is_async ? "wgmma.fence.sync.aligned;\n" : "";
  for (int index = 0; index < count; ++index) {
    Names sums;
    for (int sum = 0; sum < instruction.sums; ++sum)
      sums.push_back(fmt::format("sum{}", index % chains * instruction.sums + sum));
    work += replace_all(instruction.text, "$", join(sums)) + '\n';
  }
  if (is_async) work += "wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 1;";
  const std::string name =
      peak_column(instruction.sums == 1 ? Cores::gpu : Cores::tensor, instruction.precision);
  made.ptx += fmt::format(peak_kernel_text, fmt::arg("name", name), fmt::arg("bits", bits),
                          fmt::arg("sums", chains * instruction.sums), fmt::arg("start", start),
                          fmt::arg("work", work), fmt::arg("store", store),
                          fmt::arg("wait", is_async ? "wgmma.wait_group.sync.aligned 0;" : ""));
  made.kernels.push_back({name, count * instruction.operations});
}

}  // namespace

PeakKernels peak_kernels(int capability) {
  const std::string target = capability == 90 ? "90a" : std::to_string(std::min(capability, 90));
  PeakKernels made{fmt::format(".version 8.4\n.target sm_{}\n.address_size 64\n", target), {}};
  for (const Instruction& instruction : instructions_of(capability)) add_kernel(made, instruction);
  return made;
}

}  // namespace assay::host

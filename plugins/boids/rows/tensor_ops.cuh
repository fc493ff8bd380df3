// Warp-wide matrix instructions. The PTX manual's "Matrix Fragments" sections give their layouts.
// In short: lane 4 g + t holds part t of rows g and g + 8 of A and the result, and of column g of
// B.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

namespace boids {

// Each lane gives one row of 16 bytes. Element j of the result is word t of the row of lane 8 j +
// g.
__device__ inline uint4 load_rows(const uint4* row) {
  uint4 result;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(result.x), "=r"(result.y), "=r"(result.z), "=r"(result.w)
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(row)))
               : "memory");
  return result;
}

// Likewise, but element j is half-word g of the rows of lanes 8 j + 2 t and 8 j + 2 t + 1.
__device__ inline uint4 load_columns(const uint4* row) {
  uint4 result;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(result.x), "=r"(result.y), "=r"(result.z), "=r"(result.w)
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(row)))
               : "memory");
  return result;
}

__device__ inline std::uint32_t pair_of_halves(float low, float high) {
  const __half2_raw pair = __floats2half2_rn(low, high);
  return pair.x | static_cast<std::uint32_t>(pair.y) << 16;
}

// 16 x 16 times 16 x 8, in float16 but added in float32. Hopper does that unasked.
__device__ inline uint2 multiply_halves(uint4 a, uint2 b) {
#if __CUDA_ARCH__ == 900
  uint2 result;
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, "
      "{%8, %8};"
      : "=r"(result.x), "=r"(result.y)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "r"(0));
  return result;
#else
  float4 sum{};
  const auto add = [&](std::uint32_t upper, std::uint32_t lower, std::uint32_t columns) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
        "{%0, %1, %2, %3};"
        : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
        : "r"(upper), "r"(lower), "r"(columns));
  };
  add(a.x, a.y, b.x);
  add(a.z, a.w, b.y);
  return {pair_of_halves(sum.x, sum.y), pair_of_halves(sum.z, sum.w)};
#endif
}

// Adds 16 x 32 signed bytes times 32 x 8 unsigned ones.
__device__ inline void accumulate_bytes(int4& sum, uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+r"(sum.x), "+r"(sum.y), "+r"(sum.z), "+r"(sum.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
  const auto add = [](int& left, int& right, std::uint32_t rows, std::uint32_t columns) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(left), "+r"(right)
                 : "r"(rows), "r"(columns));
  };
  add(sum.x, sum.y, a.x, b.x);
  add(sum.z, sum.w, a.y, b.x);
  add(sum.x, sum.y, a.z, b.y);
  add(sum.z, sum.w, a.w, b.y);
#endif
}

// For each of four float16 values, a byte: -1 if it is negative, else 0.
__device__ inline std::uint32_t sign_bytes(std::uint32_t first_pair, std::uint32_t second_pair) {
  std::uint32_t bytes;
  asm("prmt.b32 %0, %1, %2, 0xFDB9;" : "=r"(bytes) : "r"(first_pair), "r"(second_pair));
  return bytes;
}

// Two float16 values whose sum has 22 bits of `value`.
__device__ inline std::uint32_t split_into_halves(float value) {
  const float leading = __uint_as_float(__float_as_uint(value) & 0xFFFFE000);
  return pair_of_halves(leading, value - leading);
}

}  // namespace boids

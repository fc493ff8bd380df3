// XGRID_UNROLL lets a compiler fold a series' coefficients. XGRID_KEEP_LOOP and XGRID_RARE keep
// long or seldom-used code from taking a kernel's registers.
#pragma once

#ifdef __CUDA_ARCH__
#define XGRID_UNROLL _Pragma("unroll")
#define XGRID_KEEP_LOOP _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define XGRID_UNROLL
#define XGRID_KEEP_LOOP
#else
#define XGRID_UNROLL _Pragma("GCC unroll 16")
#define XGRID_KEEP_LOOP
#endif

#define XGRID_RARE __attribute__((noinline))

namespace xgrid {

inline constexpr unsigned block_size = 128;  // Threads, in every kernel.

}  // namespace xgrid

// Wider instructions where the CPU has them, in a program that runs on any.
#pragma once

namespace assay {

#ifdef __x86_64__
namespace detail {

template <class Body>
__attribute__((target("avx2,fma"), flatten)) void call_with_avx2(const Body& body) {
  body();
}

template <class Body>
__attribute__((target("avx512f,avx512dq,fma"), flatten)) void call_with_avx512(const Body& body) {
  body();
}

}  // namespace detail
#endif

inline bool has_64_byte_simd() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
#else
  return false;
#endif
}

// Calls body(). It, and all that can be inlined into it, is also compiled with FMA for vectors of
// 32 or 64 bytes, and that version runs if the CPU has them.
template <int Bytes = 32, class Body>
void with_simd(const Body& body) {
#ifdef __x86_64__
  if constexpr (Bytes == 64) {
    if (has_64_byte_simd()) {
      detail::call_with_avx512(body);
      return;
    }
  } else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    detail::call_with_avx2(body);
    return;
  }
#endif
  body();
}

}  // namespace assay

#pragma once

namespace assay {

#ifdef __x86_64__
namespace detail {
template <class Body>
__attribute__((target("avx2,fma"), flatten)) void call_with_avx2(const Body& body) {
  body();
}
}  // namespace detail
#endif

// Calls body(). It, and all that can be inlined into it, is also compiled for AVX2 and FMA, and
// that version runs if the CPU has them.
template <class Body>
void with_simd(const Body& body) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return detail::call_with_avx2(body);
  }
#endif
  body();
}

}  // namespace assay

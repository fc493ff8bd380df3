// Atomics on any word. On the CPU they are plain, so that tests can run a block's logic serially.
#pragma once

#include <assay/support/host_device.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace cuckoo::detail {

// The type that CUDA's atomics take for words of T's size.
template <class T>
using Word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <class To, class From>
ASSAY_HOST_DEVICE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Each returns the old value.
ASSAY_HOST_DEVICE inline std::uint32_t increment(std::uint32_t* counter, std::uint32_t by = 1) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, by);
#else
  return (*counter += by) - by;
#endif
}

// Reads a word that others may be changing.
template <class T>
ASSAY_HOST_DEVICE T peek(T* place) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 4) {
    return atomicOr(reinterpret_cast<Word<T>*>(place), 0);
  } else {
    return atomicCAS(reinterpret_cast<Word<T>*>(place), 0, 0);
  }
#else
  return *place;
#endif
}

template <class T>
ASSAY_HOST_DEVICE T exchange(T* place, T value) {
#ifdef __CUDA_ARCH__
  return same_bits<T>(atomicExch(reinterpret_cast<Word<T>*>(place), same_bits<Word<T>>(value)));
#else
  const T old = *place;
  *place = value;
  return old;
#endif
}

#ifdef __CUDACC__
template <class Key>
__device__ Key compare_and_swap(Key* place, Key expected, Key key) {
  return atomicCAS(reinterpret_cast<Word<Key>*>(place), Word<Key>{expected}, Word<Key>{key});
}
#endif

}  // namespace cuckoo::detail

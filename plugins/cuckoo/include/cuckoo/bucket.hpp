// Searching one bucket, on one thread of the CPU or the GPU.
#pragma once

#include <cuckoo/common.hpp>

#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
#include <emmintrin.h>
#endif

namespace cuckoo::detail {

// What one load instruction of a GPU fetches.
template <class T>
struct alignas(16) Vector {
  static constexpr unsigned size = 16 / sizeof(T);
  T items[size];
};

template <class Key>
inline constexpr unsigned bucket_vectors = bucket_slots / Vector<Key>::size;

// Copies a bucket, starting with its vector number `turn`. In shared memory, neighbouring threads
// that start with different vectors keep off each other's banks.
template <class Key>
ASSAY_HOST_DEVICE void load_bucket(const Key* bucket, unsigned turn, Key (&keys)[bucket_slots]) {
  for (unsigned part = 0; part < bucket_vectors<Key>; ++part) {
    const Vector<Key> vector =
        reinterpret_cast<const Vector<Key>*>(bucket)[(part + turn) % bucket_vectors<Key>];
    for (unsigned item = 0; item < vector.size; ++item) {
      keys[part * vector.size + item] = vector.items[item];
    }
  }
}

#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
// All ones for each of a quarter's four slots that holds the key. Wider vectors than every x86-64
// has would gain little.
template <class Key>
__m128i compare_quarter(const Key* bucket, int quarter, Key key) {
  const auto* vectors = reinterpret_cast<const __m128i*>(bucket + 4 * quarter);
  if constexpr (sizeof(Key) == 4) {
    return _mm_cmpeq_epi32(vectors[0], _mm_set1_epi32(static_cast<int>(key)));
  } else {
    const __m128i wanted = _mm_set1_epi64x(static_cast<long long>(key));
    const __m128i halves =
        _mm_packs_epi32(_mm_cmpeq_epi32(vectors[0], wanted), _mm_cmpeq_epi32(vectors[1], wanted));
    return _mm_cmpeq_epi32(halves, _mm_set1_epi32(-1));
  }
}
#endif

// A bit for each slot that holds the key.
template <class Key>
ASSAY_HOST_DEVICE unsigned matches(const Key* bucket, Key key, [[maybe_unused]] unsigned turn = 0) {
#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
  const auto half = [&](int first) {
    return _mm_packs_epi32(compare_quarter(bucket, first, key),
                           compare_quarter(bucket, first + 1, key));
  };
  return _mm_movemask_epi8(_mm_packs_epi16(half(0), half(2)));
#else
  Key keys[bucket_slots];
  load_bucket(bucket, turn, keys);
  unsigned bits = 0;
  for (unsigned slot = 0; slot < bucket_slots; ++slot) bits |= keys[slot] == key ? 1U << slot : 0;
  bits <<= turn % bucket_vectors<Key> * Vector<Key>::size;
  return (bits | bits >> bucket_slots) & 0xFFFF;
#endif
}

// On a GPU, half the work of matches().
template <class Key>
ASSAY_HOST_DEVICE bool holds(const Key* bucket, Key key, unsigned turn) {
  Key keys[bucket_slots];
  load_bucket(bucket, turn, keys);
  bool any = false;
  for (const Key held : keys) any |= held == key;
  return any;
}

// `bits` is not 0.
ASSAY_HOST_DEVICE inline unsigned lowest(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

}  // namespace cuckoo::detail

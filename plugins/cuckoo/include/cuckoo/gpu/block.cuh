// Small things that a warp or a block does together.
#pragma once

#include <cuckoo/bucket.hpp>
#include <cuckoo/gpu/status.hpp>

namespace cuckoo::detail {

inline constexpr unsigned whole_warp = ~0U;

// Dynamic shared memory, handed out in order. Take the wider types first.
class SharedMemory {
 public:
  template <class T>
  __device__ T* take(unsigned count) {
    extern __shared__ uint4 shared_memory[];
    T* taken = reinterpret_cast<T*>(reinterpret_cast<char*>(shared_memory) + used_);
    used_ += count * sizeof(T);
    return taken;
  }

 private:
  unsigned used_ = 0;
};

// The sum over this lane and those before it.
template <class T>
__device__ T running_sum(T value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const T before = __shfl_up_sync(whole_warp, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}

template <class T>
__device__ T warp_sum(T value) {
  return __shfl_sync(whole_warp, running_sum(value), 31);
}

// With one global atomic for the whole block. Once in a kernel.
__device__ inline void add_together(unsigned long long* total, std::uint32_t count) {
  __shared__ std::uint32_t sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  count = warp_sum(count);
  if (threadIdx.x % 32 == 0) atomicAdd(&sum, count);
  __syncthreads();
  if (threadIdx.x == 0 && sum > 0) atomicAdd(total, sum);
}

// For both, the items make whole vectors.
template <unsigned Threads, class T>
__device__ void fill_with_ones(T* items, unsigned count) {
#pragma unroll 2
  for (unsigned index = threadIdx.x; index < count / Vector<T>::size; index += Threads) {
    reinterpret_cast<uint4*>(items)[index] = {~0U, ~0U, ~0U, ~0U};
  }
}

template <unsigned Threads, unsigned Count, class T>
__device__ void copy_together(const T* from, T* to) {
  static_assert(Count % (Threads * Vector<T>::size) == 0);
#pragma unroll
  for (unsigned done = 0; done < Count / Vector<T>::size; done += Threads) {
    reinterpret_cast<uint4*>(to)[done + threadIdx.x] =
        reinterpret_cast<const uint4*>(from)[done + threadIdx.x];
  }
}

template <class Value>
__device__ void note_marker(Status* status, const Value* values, std::size_t index) {
  if (__ldca(&status->saw_marker) != 0) return;  // A batch may be all markers.
  status->saw_marker = 1;
  if constexpr (has_values<Value>) status->marker_value = same_bits<Word<Value>>(values[index]);
}

}  // namespace cuckoo::detail

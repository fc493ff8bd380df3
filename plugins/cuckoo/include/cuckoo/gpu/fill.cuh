// Step three of a bulk insertion: build each region on chip, and write it out once.
#pragma once

#include <cuckoo/gpu/evict.cuh>
#include <cuckoo/gpu/partition.cuh>
#include <cuckoo/view.hpp>

namespace cuckoo::detail {

// Blocks on a multiprocessor, which sets the registers of a thread.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
template <class Key, class Value>
inline constexpr unsigned region_blocks = 2;
#else
template <class Key, class Value>
inline constexpr unsigned region_blocks = sizeof(Key) == 4    ? 4
                                          : has_values<Value> ? 2
                                                              : 3;
#endif

// A thread has registers for only a few of its keys at a time.
template <class T>
__device__ void prefetch_into_l2(const T* items, unsigned count) {
  constexpr unsigned line = 128 / sizeof(T);
#pragma unroll 1
  for (unsigned index = threadIdx.x * line; index < count; index += region_threads * line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(items + index));
  }
}

// This thread's vector of keys from `begin` on; markers past `count`.
template <class Key>
__device__ Vector<Key> load_keys(const Key* keys, unsigned begin, unsigned count) {
  const unsigned index = begin + threadIdx.x * Vector<Key>::size;
  return same_bits<Vector<Key>>(index < count ? __ldcs(reinterpret_cast<const uint4*>(keys + index))
                                              : uint4{~0U, ~0U, ~0U, ~0U});
}

// `next` has the first keys already. Unless Ragged, `count` makes whole vectors. Returns how many
// keys this thread has staged.
template <bool Ragged, class Key>
__device__ std::uint32_t stage_all(const Region<Key>& region, const Key* keys, unsigned count,
                                   Vector<Key> next) {
  constexpr unsigned step = Vector<Key>::size * region_threads;
  std::uint32_t staged = 0;
#pragma unroll 1
  for (unsigned begin = 0; begin + threadIdx.x * Vector<Key>::size < count; begin += step) {
    Vector<Key> now = next;
    if constexpr (Ragged) {
      for (unsigned item = 0; item < now.size; ++item) {
        if (begin + threadIdx.x * now.size + item >= count) now.items[item] = marker<Key>;
      }
    }
    next = load_keys(keys, begin + step, count);
    region.stage(now.items, region.size + threadIdx.x % 32);
    for (const Key key : now.items) staged += key != marker<Key> ? 1 : 0;
  }
  return staged;
}

// Returns a bit for each of this thread's queued keys that is no repeat.
template <class Key>
__device__ unsigned weed_out_repeats(const Region<Key>& region, RegionTally& tally) {
  const auto mine = [](unsigned bits) { return threadIdx.x + lowest(bits) * region_threads; };
  unsigned to_mend = 0;
  unsigned to_place = 0;
  std::uint32_t repeats = 0;
#pragma unroll 1
  for (unsigned bucket = threadIdx.x, bit = 1; bucket < region.size;
       bucket += region_threads, bit *= 2) {
    if (region.has_repeats(bucket)) to_mend |= bit;
  }
#pragma unroll 1
  for (unsigned index = threadIdx.x, bit = 1; index < tally.queued;
       index += region_threads, bit *= 2) {
    if (region.repeats_bucket(index)) {
      ++repeats;
    } else {
      to_place |= bit;
    }
  }
  __syncthreads();
  for (; to_mend != 0; to_mend &= to_mend - 1) repeats += region.drop_repeats(mine(to_mend));
  for (unsigned rest = to_place; rest != 0; rest &= rest - 1) {
    if (!region.repeats_queue(mine(rest))) continue;
    ++repeats;
    to_place ^= 1U << lowest(rest);
  }
  if (repeats > 0) increment(&tally.repeats, repeats);
  __syncthreads();
  return to_place;
}

// Puts each value beside its key, once the keys have stopped moving.
template <class Key, class Value>
__device__ void follow_keys(const Region<Key>& region, Batch<Key, Value> from, Value* values) {
#pragma unroll 2
  for (unsigned index = threadIdx.x; index < from.size; index += region_threads) {
    const Key key = from.keys[index];
    const Value value = from.values[index];
    if (key != marker<Key>) exchange(values + region.slot_of(key), value);
  }
  __syncthreads();
}

template <class T>
__device__ void write_out(const T* from, unsigned slots, T* to) {
  constexpr unsigned width = Vector<T>::size;
  constexpr unsigned step = region_threads * width;
  static_assert(step % (8 * bucket_slots) == 0, "every step must meet the same order on chip");
  const unsigned first = threadIdx.x * width;
  from += on_chip(first / bucket_slots, first % bucket_slots);
#pragma unroll 2
  for (unsigned done = 0; first + done < slots; done += step) {
    __stcs(reinterpret_cast<uint4*>(to + first + done),
           *reinterpret_cast<const uint4*>(from + done));
  }
}

template <class Key, class Value>
struct RegionKeys {
  Batch<Key, Value> entries;  // With gaps.
  std::uint32_t count;        // Without.
};

// `first_keys` are this thread's first. A region that cannot take its keys is left as it was, and
// reports a chain over the limit.
template <bool Ragged, class Key, class Value>
__device__ void build_region(const View<Key, Value>& table, std::uint32_t first_bucket,
                             std::uint32_t size, RegionKeys<Key, Value> keys,
                             Vector<Key> first_keys, RegionSpace space, Fill fill, Status* status) {
  __shared__ RegionTally tally;
  const Batch<Key, Value> fresh = keys.entries;
  const auto report = [&](std::uint32_t chain) {
    if (threadIdx.x == 0 && chain > 0) atomicMax(&status->longest_chain, chain);
  };
  if (size > space.buckets) return report(chain_limit + 1);

  SharedMemory shared;
  Value* values = shared.take<Value>(has_values<Value> ? space.buckets * bucket_slots : 0);
  const Region<Key> region{table.layout,
                           size,
                           shared.take<Key>(space.buckets * bucket_slots),
                           shared.take<std::uint32_t>(space.buckets + 32),
                           shared.take<Key>(space.queue),
                           shared.take<std::uint16_t>(space.queue),
                           space.queue,
                           &tally.queued,
                           threadIdx.x * unsigned{sizeof(Key)} / 8};
  const std::uint32_t slots = size * bucket_slots;
  if (fill != Fill::afresh) prefetch_into_l2(table.bucket(first_bucket), slots);
  fill_with_ones<region_threads>(region.slots, slots);
  if constexpr (has_values<Value>) fill_with_ones<region_threads>(values, slots);
#pragma unroll 1
  for (unsigned bucket = threadIdx.x; bucket < size; bucket += region_threads) {
    region.counts[bucket] = 0;
  }
  if (threadIdx.x == 0) tally = {keys.count, 0, 0, 0, 0, 0};
  __syncthreads();

  Key* table_keys = table.bucket(first_bucket);
  stage_all<Ragged>(region, fresh.keys, fresh.size, first_keys);
  if (fill != Fill::afresh) {
    const std::uint32_t old_keys =
        warp_sum(stage_all<false>(region, table_keys, slots, load_keys(table_keys, 0, slots)));
    if (threadIdx.x % 32 == 0) increment(&tally.old_keys, old_keys);
  }
  __syncthreads();
  if (tally.queued > space.queue) return report(chain_limit + 1);

  const unsigned to_place = weed_out_repeats(region, tally);
  if (tally.old_keys + tally.added() > slots) return report(chain_limit + 1);
  place_alone(region, to_place, tally);
  __syncthreads();
  if (tally.homeless > 0) {
    place_in_teams(region, tally);
    __syncthreads();
  }
  report(tally.longest_chain);
  if (tally.longest_chain > chain_limit) return;

  if constexpr (has_values<Value>) {
    Value* table_values = table.slots.values + std::size_t{first_bucket} * bucket_slots;
    follow_keys(region, fresh, values);
    // The old values come last, so that they win.
    if (fill != Fill::afresh) follow_keys(region, {table_keys, table_values, slots}, values);
    write_out(values, slots, table_values);
  }
  write_out(region.slots, slots, table_keys);
  if (threadIdx.x == 0) atomicAdd(&status->changed, tally.added());
}

// A block for each bin, the first of which is `first_region`'s.
template <class Key, class Value>
__global__ __launch_bounds__(region_threads, region_blocks<Key, Value>) void fill_regions(
    View<Key, Value> table, Bins<Key, Value> bins, std::uint32_t first_region, RegionSpace space,
    Fill fill, Status* status) {
  const unsigned bin = gridDim.x - 1 - blockIdx.x;  // The bins written last are still in L2.
  const std::uint32_t first_bucket = table.directory[first_region + bin];
  const std::uint32_t size = table.directory[first_region + bin + 1] - first_bucket;
  const Batch<Key, Value> fresh = bins.contents(bin);
  const Vector<Key> first_keys = load_keys(fresh.keys, 0, fresh.size);
  prefetch_into_l2(fresh.keys, fresh.size);
  if constexpr (has_values<Value>) prefetch_into_l2(fresh.values, fresh.size);
  if ((status->overflowed | status->misfit) != 0) return;
  if (fresh.size == 0 && fill == Fill::merge_where_new) return;
  build_region<false>(table, first_bucket, size, {fresh, bins.sizes[bin].keys}, first_keys, space,
                      fill, status);
}

}  // namespace cuckoo::detail

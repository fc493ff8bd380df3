#include "bucketed/cpu_table.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace cuckoo {
namespace {

constexpr std::uint32_t region_buckets = 2048;  // 128 KiB, which any L2 holds.
constexpr std::size_t batch_size = 256;         // Lookups whose cache misses overlap.

struct PlainAccess {
  static std::uint32_t increment(std::uint32_t* counter) { return (*counter)++; }
  static Key exchange(Key* slot, Key key) { return std::exchange(*slot, key); }
};

// Lookups wait for memory, so wider vectors than every x86-64 has would gain nothing.
bool bucket_holds(const Key* bucket, Key key) {
#ifdef __SSE2__
  const __m128i wanted = _mm_set1_epi32(static_cast<int>(key));
  const auto quarter = [&](int index) {
    return _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bucket) + index),
                           wanted);
  };
  return _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(quarter(0), quarter(1)),
                                        _mm_or_si128(quarter(2), quarter(3)))) != 0;
#else
  return std::count(bucket, bucket + bucket_slots, key) != 0;
#endif
}

// Reorders `keys`. Returns the longest chain.
std::uint32_t fill_region(const Region<PlainAccess> region, std::span<Key> keys,
                          std::uint32_t limit) {
  std::fill_n(region.slots, std::size_t{region.size} * bucket_slots, empty_slot);
  std::fill_n(region.counts, region.size, 0);
  std::size_t overflow = 0;
  for (const Key key : keys) {
    if (!region.try_first_bucket(key)) keys[overflow++] = key;
  }
  std::uint32_t longest = 0;
  for (std::size_t index = 0; index < overflow && longest <= limit; ++index) {
    longest = std::max(longest, region.place_overflow(keys[index], limit));
  }
  return longest;
}

}  // namespace

CpuBucketedTable::CpuBucketedTable(std::span<Key> slots, std::size_t max_keys, BuildLimits limits,
                                   int threads)
    : slots_(slots),
      limits_(limits),
      threads_(threads),
      layout_(Layout::of(slots.size(), region_buckets)),
      directory_(layout_.regions + 1),
      sorted_(max_keys),
      sorted_starts_(layout_.regions + 1) {}

BuildReport CpuBucketedTable::build(std::span<const Key> keys, std::uint64_t seed,
                                    const PhaseHook& phase) {
  if (keys.size() > sorted_.size())
    throw std::length_error("more keys than the table was made for");
  return build_with_retries(limits_, seed, [&](assay::Random& random) {
    layout_.seed = random.next32();
    if (phase) phase("partition");
    partition(keys);
    if (phase) phase("build");
    return lay_out_regions() ? build_regions() : limits_.chain + 1;
  });
}

// A stable counting sort, in which each thread counts and then moves its own share of the keys.
void CpuBucketedTable::partition(std::span<const Key> keys) {
  const Layout layout = layout_;
  const std::size_t shares = std::min<std::size_t>(threads_, keys.size() / 16384 + 1);
  const auto share_of = [&](std::size_t share) {
    const std::size_t begin = keys.size() * share / shares;
    return keys.subspan(begin, keys.size() * (share + 1) / shares - begin);
  };
  const std::size_t stride = layout.regions + 16;  // Threads keep off each other's cache lines.
  std::vector<std::uint32_t> cursors(shares * stride);

  bool has_marker = false;
#pragma omp parallel for num_threads(threads_) if (shares > 1) reduction(|| : has_marker)
  for (std::size_t share = 0; share < shares; ++share) {
    std::uint32_t* counts = &cursors[share * stride];
    for (const Key key : share_of(share)) {
      if (key == empty_slot) {
        has_marker = true;
      } else {
        ++counts[layout.region(key)];
      }
    }
  }
  has_marker_ = has_marker;

  std::uint32_t total = 0;
  for (std::uint32_t region = 0; region < layout.regions; ++region) {
    for (std::size_t share = 0; share < shares; ++share) {
      total += std::exchange(cursors[share * stride + region], total);
    }
    sorted_starts_[region + 1] = total;
  }

#pragma omp parallel for num_threads(threads_) if (shares > 1)
  for (std::size_t share = 0; share < shares; ++share) {
    std::uint32_t* next = &cursors[share * stride];
    Key* sorted = sorted_.data();
    for (const Key key : share_of(share)) {
      if (key != empty_slot) sorted[next[layout.region(key)]++] = key;
    }
  }
}

bool CpuBucketedTable::lay_out_regions() {
  std::uint32_t needed = 0;
  for (std::uint32_t region = 0; region < layout_.regions; ++region) {
    needed += buckets_needed(sorted_starts_[region + 1] - sorted_starts_[region]);
    directory_[region + 1] = needed;
  }
  if (needed > layout_.buckets) return false;
  for (std::uint32_t region = 1; region <= layout_.regions; ++region) {
    directory_[region] = layout_.region_start(region, directory_[region], needed);
  }
  return true;
}

std::uint32_t CpuBucketedTable::build_regions() {
  std::uint32_t longest = 0;
#pragma omp parallel num_threads(threads_) if (layout_.regions > 1) reduction(max : longest)
  {
    std::vector<std::uint32_t> counts;
#pragma omp for schedule(dynamic)
    for (std::uint32_t index = 0; index < layout_.regions; ++index) {
      if (longest > limits_.chain) continue;
      const std::uint32_t size = directory_[index + 1] - directory_[index];
      counts.resize(size);
      const Region<PlainAccess> region{
          layout_, size, &slots_[std::size_t{directory_[index]} * bucket_slots], counts.data()};
      const std::span keys(sorted_.data() + sorted_starts_[index],
                           sorted_.data() + sorted_starts_[index + 1]);
      longest = std::max(longest, fill_region(region, keys, limits_.chain));
    }
  }
  return longest;
}

void CpuBucketedTable::find(std::span<const Key> queries, std::span<std::uint8_t> found) const {
#pragma omp parallel for num_threads(threads_) if (queries.size() > 16 * batch_size)
  for (std::size_t begin = 0; begin < queries.size(); begin += batch_size) {
    find_batch(queries.subspan(begin, std::min(batch_size, queries.size() - begin)), &found[begin]);
  }
}

// Prefetches every first bucket before reading any, and likewise the second ones that are needed.
void CpuBucketedTable::find_batch(std::span<const Key> queries, std::uint8_t* found) const {
  const auto bucket = [slots = slots_.data()](std::size_t index) {
    return slots + index * bucket_slots;
  };
  std::array<BucketPair, batch_size> pairs;
  for (std::size_t index = 0; index < queries.size(); ++index) {
    pairs[index] = layout_.buckets_in_table(queries[index], directory_.data());
    __builtin_prefetch(bucket(pairs[index].first));
  }
  std::array<std::uint32_t, batch_size> undecided;
  std::size_t count = 0;
  for (std::uint32_t index = 0; index < queries.size(); ++index) {
    const Key key = queries[index];
    const Key* first = bucket(pairs[index].first);
    const bool hit = key == empty_slot ? has_marker_ : bucket_holds(first, key);
    found[index] = hit ? 1 : 0;
    undecided[count] = index;
    count += static_cast<int>(!hit) & static_cast<int>(first[bucket_slots - 1] != empty_slot) &
             static_cast<int>(key != empty_slot);  // Unpredictable, so not a branch.
  }
  const std::span again(undecided.data(), count);
  for (const std::uint32_t index : again) __builtin_prefetch(bucket(pairs[index].second));
  for (const std::uint32_t index : again) {
    found[index] = bucket_holds(bucket(pairs[index].second), queries[index]) ? 1 : 0;
  }
}

}  // namespace cuckoo

// The parts of the GPU's table that the CPU can run.
#include "support/catch.hpp"

#include <cuckoo/gpu/plan.hpp>
#include <cuckoo/gpu/region.hpp>

#include <set>
#include <vector>

using namespace cuckoo;

TEST_CASE("a region drops repeats and places every other key", "[cuckoo]") {
  using namespace cuckoo::detail;
  using Key = std::uint64_t;
  constexpr std::uint32_t buckets = 32;
  alignas(16) Key slots[buckets * bucket_slots];
  std::fill(std::begin(slots), std::end(slots), marker<Key>);
  std::vector<std::uint32_t> counts(buckets + 1);
  std::vector<Key> queue(1000);
  std::vector<std::uint16_t> links(queue.size());
  std::uint32_t queued = 0;
  const Region<Key> region{{},   buckets, slots, counts.data(), queue.data(), links.data(),
                           1000, &queued, 5};

  constexpr Key distinct = 500;
  for (Key key = 0; key < distinct; ++key) {
    const Key keys[] = {key, marker<Key>, key % 3 == 0 ? key : key % 7};
    region.stage(keys, buckets);
  }
  std::vector<std::uint32_t> to_place;
  for (std::uint32_t index = 0; index < queued; ++index) {
    if (!region.repeats_bucket(index) && !region.repeats_queue(index)) to_place.push_back(index);
  }
  std::size_t repeats = queued - to_place.size();
  for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) {
    if (region.has_repeats(bucket)) repeats += region.drop_repeats(bucket);
  }
  CHECK(repeats == distinct);

  for (const std::uint32_t index : to_place) {
    auto [key, bucket, step] = region.place(queue[index], true);
    for (; key != marker<Key> && step < chain_limit; ++step) {
      key = region.evict(key, bucket, victim(bucket, step));
      bucket = region.other_bucket(key, bucket);
      key = region.try_to_add(key, bucket);
    }
  }
  CHECK(std::count(std::begin(slots), std::end(slots), marker<Key>) == std::size(slots) - distinct);
  for (Key key = 0; key < distinct; ++key) {
    const std::uint32_t first = region.buckets_of(key).first;
    REQUIRE(slots[region.slot_of(key)] == key);
    if (region.slot_of(key) / bucket_slots != first) CHECK_FALSE(region.has_room(first));
  }
}

TEST_CASE("a bulk insertion needs at most 8 bytes of scratch memory per 32-bit key", "[cuckoo]") {
  const int sixteenths = GENERATE(9, 16);
  for (int bits = 16; bits <= 33; ++bits) {
    for (const std::size_t percent : {4, 13, 50, 70, 90, 99}) {
      const std::size_t slots = (std::size_t{1} << bits) / 16 * sixteenths;
      const std::size_t keys = std::min<std::size_t>(slots * percent / 100, UINT32_MAX);
      detail::Layout layout;
      layout.divide(slots,
                    detail::region_buckets_for<std::uint32_t, NoValue>(slots, keys, 200'000));
      const detail::PartitionPlan plan(keys, keys, layout.regions, 8192);
      CAPTURE(slots, keys);
      CHECK(4 * (plan.coarse_entries() + plan.fine_entries()) + 8 * plan.counters() <= 8 * keys);
      CHECK(std::size_t{plan.coarse_bins} * plan.fine_bins >= layout.regions);
    }
  }
}

TEST_CASE("regions grow as spare slots get scarce, within the shared memory", "[cuckoo]") {
  const auto buckets = detail::region_buckets_for<std::uint32_t, NoValue>;
  CHECK(buckets(1'000'000, 990'000, 200'000) == 512);
  CHECK(buckets(1'000'000, 997'000, 200'000) == 1024);
  CHECK(buckets(1'000'000, 1'000'000, 200'000) == 2048);
  CHECK(buckets(1'000'000, 1'000'000, 63 << 10) == 512);
}

TEST_CASE("queries are sorted only where that pays", "[cuckoo]") {
  constexpr std::size_t cache = 48 << 20;
  CHECK(detail::slice_count(1 << 30, 1 << 27, cache, 8192) == 128);
  CHECK(detail::slice_count(1 << 30, 1 << 20, cache, 8192) == 1);
  CHECK(detail::slice_count(64, 1 << 27, cache, 8192) == 1);
  CHECK(detail::slice_count(std::size_t{1} << 35, 1U << 31, cache, 8192) == 1);
}

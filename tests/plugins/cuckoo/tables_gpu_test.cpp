#include "bucketed/cuda_table.hpp"
#include "classic/atomic_table.hpp"
#include "support/gpu.hpp"
#include "table_checks.hpp"

using namespace cuckoo;

namespace {

template <class Make>
Builder on_gpu(Make make) {
  return [make](const Keys& keys, std::size_t slot_count, const Keys& queries) {
    const auto slots = to_device(Keys(slot_count, 1));
    const auto found = to_device(std::vector<std::uint8_t>(queries.size(), 9));
    const auto device_queries = to_device(queries);
    auto table = make(slots.span(), keys.size() + 1);
    table.build(to_device(Keys{empty_slot}).span(), 1);
    const BuildReport report = table.build(to_device(keys).span(), 2);
    if (report.built) table.find(device_queries.span(), found.span());
    return Built{report, to_host(slots), to_host(found)};
  };
}

Builder bucketed(int shared_bytes) {
  return on_gpu([=](std::span<Key> slots, std::size_t keys) {
    return CudaBucketedTable(slots, keys, generous, nullptr, shared_bytes);
  });
}

int most_shared_bytes() {
  return assay::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

}  // namespace

TEST_CASE("the atomic table holds exactly its keys", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const auto [hashes, ratio] = GENERATE(table<int, double>({{2, 2.5}, {3, 1.15}, {4, 1.08}}));
  const HashKind kind = GENERATE(HashKind::xxhash, HashKind::xxh32, HashKind::linear);
  check_table(on_gpu([kind, hashes = hashes](std::span<Key> slots, std::size_t) {
                return AtomicTable(slots, kind, hashes, generous, nullptr);
              }),
              ratio);
}

TEST_CASE("the CUDA bucketed table holds exactly its keys at load 0.99", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  for (const int shared_bytes : {most_shared_bytes(), 64 << 10})
    check_table(bucketed(shared_bytes), 1.01);
}

TEST_CASE("the partition copes with more regions than a tile or a window", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  for (const int shared_bytes : {most_shared_bytes(), 64 << 10}) {
    check_holds_exactly(bucketed(shared_bytes), random_keys(100'000), 350);
  }
}

TEST_CASE("keys that all fall into one bin fail the build, and overrun nothing", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  CHECK_FALSE(bucketed(most_shared_bytes())(Keys(100'000, 7), 200'000, {}).report.built);
}

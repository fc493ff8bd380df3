#include "support/gpu.hpp"
#include "bucketed/tables.hpp"
#include "support/sandbox.hpp"
#include "table_checks.hpp"

using namespace cuckoo;

namespace {

struct DeviceMemory {
  template <class T>
  static assay::DeviceBuffer<T> in(const std::vector<T>& items) {
    assay::DeviceBuffer<T> buffer = to_device(items);
    assay::check_cuda(cudaDeviceSynchronize(), "uploading");
    return buffer;
  }
  template <class T>
  static std::vector<T> out(std::span<T> items) {
    std::vector<T> host(items.size());
    assay::check_cuda(cudaDeviceSynchronize(), "waiting for the table");
    assay::check_cuda(cudaMemcpy(host.data(), items.data(), items.size_bytes(), cudaMemcpyDefault),
                      "downloading");
    return host;
  }
};

// A small card sorts the queries to tables of this test's sizes, and has Turing's shared memory.
enum class Card : std::uint8_t { real, small };

MakeTable gpu_tables(int form, Card card = Card::real, std::size_t scratch_limit = SIZE_MAX) {
  static const assay::CudaStream stream = assay::make_stream(cudaStreamNonBlocking);
  GpuOptions options;
  options.stream = stream.get();
  options.rebuilds = 3;
  options.scratch_limit = scratch_limit;
  if (card == Card::small) {
    options.cache_bytes = 128 << 10;
    options.shared_bytes = form == 3 ? 0 : 64 << 10;  // With less, 16-byte entries stop at 0.98.
  }
  return table_maker<GpuTable, DeviceMemory>(form, options);
}

}  // namespace

TEST_CASE("the GPU table follows std::unordered_map through random operations", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const int form = GENERATE(0, 1, 2, 3);
  for (const std::size_t slots : {16, 48, 400}) {
    check_random_operations(gpu_tables(form), slots, 100, form);
  }
  check_random_operations(gpu_tables(form), 20'000, 48, 10 + form);
  check_random_operations(gpu_tables(form, Card::small), 50'000, 48, 20 + form);
}

TEST_CASE("the GPU table takes patterned keys at load 0.99, and repeats", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const int form = GENERATE(0, 1, 2, 3);
  for (const std::size_t count : {1, 2, 15, 16, 17, 255, 8193, 70'001}) {
    check_patterns(gpu_tables(form, Card::small), count);
  }
  check_repeats(gpu_tables(form, Card::small), 70'000, 80'000);
  check_repeats(gpu_tables(form), 100, 100'000);
}

TEST_CASE("the GPU table fills up, loses nothing, and duplicates nothing", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const int form = GENERATE(0, 1, 2, 3);
  for (const std::size_t slots : {16, 160, 120'000}) check_filling(gpu_tables(form), slots);
}

TEST_CASE("small batches fill the GPU table by evictions", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  Mirrored both(gpu_tables(GENERATE(0, 3))(100'000));
  const Words keys = both.keys(98'000);
  for (auto next = keys.begin(); next != keys.end(); next += 1000) {
    Words twice(next, next + 1000);
    twice.insert(twice.end(), next, next + 1000);
    REQUIRE(both.insert(twice));
    if (both.model.size() == 86'000) CHECK(both.table->effort().longest_chain == 1);
  }
  both.check_whole();
}

TEST_CASE("kernels change the GPU table as its own batches do", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const int form = GENERATE(0, 1, 2, 3);
  const MakeTable edited = table_maker<EditedTable, DeviceMemory>(form, GpuOptions{});
  for (const std::size_t slots : {16, 400, 20'000})
    check_random_operations(edited, slots, 48, form);
  check_repeats(edited, 20'000, 80'000);
  check_filling(edited, 30'000);
}

TEST_CASE("threads insert, erase and find the same keys at once", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const Exit exit = Sandbox().shell(assay::host::shell_quoted(bin_folder() / "cuckoo_editor"));
  CHECK(exit.out + exit.err == "caught: after the kernels\n0 faults, 0 wrong sizes\n");
}

// Slow only so that runs under compute-sanitizer, which reports the failed call, leave it out.
TEST_CASE("an edit is settled after a CUDA call has failed in it", "[cuckoo][gpu][slow]") {
  if (no_gpu()) return;
  const Exit exit =
      Sandbox().shell(assay::host::shell_quoted(bin_folder() / "cuckoo_editor") + " fail");
  CHECK(exit.out + exit.err == "caught: after the kernels\n0 faults, 0 wrong sizes\n");
}

TEST_CASE("the GPU table grows, and keeps what it held", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const int form = GENERATE(0, 1, 2, 3);
  for (const std::size_t slots : {40, 20'000}) check_growing(gpu_tables(form), slots);
}

TEST_CASE("the GPU table keeps within its scratch limit", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const int form = GENERATE(0, 3);
  const std::size_t limit = GENERATE(1 << 20, 3 << 20);
  Mirrored both(gpu_tables(form, Card::small, limit)(400'000));
  const Words keys = both.keys(400'000);
  const auto check = [&] {
    both.check_whole();
    CHECK(both.table->scratch_bytes() <= limit);
  };
  REQUIRE(both.insert({keys.begin(), keys.begin() + 360'000}));
  check();
  both.erase({keys.begin(), keys.begin() + 300'000});
  check();
  both.table->grow(450'000);
  REQUIRE(both.insert(keys));
  check();
  CHECK_THROWS_WITH(gpu_tables(form, Card::real, 1000)(16), Says("at least 1 MiB"));
}

TEST_CASE("a GPU table with no room for a new layout says so, and loses nothing", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  Mirrored both(gpu_tables(3, Card::real, 1 << 20)(400'000));
  const Words keys = both.keys(396'000);
  const Words first(keys.begin(), keys.begin() + 300'000);
  REQUIRE(both.insert(first));
  const auto before = both.table->find(first);
  CHECK_THROWS_WITH(both.table->insert(keys, keys), Says("within scratch_limit"));
  CHECK((both.table->find(first) == before));
  both.table->grow(500'000);
  both.table->insert(keys, keys);
  CHECK(both.table->size() == keys.size());
}

TEST_CASE("with 64 KiB of shared memory, 16-byte entries reach load 0.98", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  GpuOptions options;
  options.shared_bytes = 64 << 10;
  Mirrored both(table_maker<GpuTable, DeviceMemory>(3, options)(100'000));
  CHECK(both.insert(both.keys(98'000)));
  both.check_whole();
}

TEST_CASE("the GPU table has enough regions for two passes", "[cuckoo][gpu][slow]") {
  if (no_gpu()) return;
  check_repeats(gpu_tables(3), 900'000, 1'000'000);
  check_filling(gpu_tables(2), 1'060'000);
}

TEST_CASE("a GPU table of over 2^32 slots", "[cuckoo][gpu][slow]") {
  if (no_gpu()) return;
  try {
    GpuTable<std::uint32_t> table((std::size_t{1} << 32) + (1 << 20));
    check_large<DeviceMemory>(table, 70'000'000);
  } catch (const assay::OutOfMemory& error) {
    std::printf("SKIPPED: %s\n", error.what());
  }
}

TEST_CASE("the manual's program uses the table from its own kernel", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const Exit exit = Sandbox().shell(assay::host::shell_quoted(bin_folder() / "cuckoo_example"));
  CHECK(exit.status == 0);
  CHECK(exit.out == "item 1099511627776 costs 2.5\n");
}

#include "bucketed/tables.hpp"
#include "table_checks.hpp"

using namespace cuckoo;

namespace {

struct HostMemory {
  template <class T>
  static assay::HostBuffer<T> in(const std::vector<T>& items) {
    assay::HostBuffer<T> buffer(items.size());
    std::copy(items.begin(), items.end(), buffer.data());
    return buffer;
  }
  template <class T>
  static std::vector<T> out(std::span<T> items) {
    return {items.begin(), items.end()};
  }
};

MakeTable cpu_tables(int form, int threads = 1) {
  CpuOptions options;
  options.threads = threads;
  options.rebuilds = 3;
  return table_maker<CpuTable, HostMemory>(form, options);
}

}  // namespace

TEST_CASE("the CPU table follows std::unordered_map through random operations", "[cuckoo]") {
  const int form = GENERATE(0, 1, 2, 3);
  for (const std::size_t slots : {16, 48, 400}) {
    check_random_operations(cpu_tables(form), slots, 200, form);
  }
  if (form == 3) check_random_operations(cpu_tables(form, 2), 17'000, 32, 5);
}

TEST_CASE("the CPU table takes patterned keys at load 0.99, and repeats", "[cuckoo]") {
  const int form = GENERATE(0, 3);
  for (const std::size_t count : {1, 2, 15, 16, 17, 255}) check_patterns(cpu_tables(form), count);
  check_patterns(cpu_tables(form, 3), form == 0 ? 66'000 : 17'000);
  check_repeats(cpu_tables(form), form == 0 ? 1000 : 14'000, 5000);
}

TEST_CASE("the CPU table fills up, loses nothing, and duplicates nothing", "[cuckoo]") {
  for (const std::size_t slots : {16, 160}) check_filling(cpu_tables(0), slots);
  check_filling(cpu_tables(1), 33'000);
}

TEST_CASE("the CPU table grows, and keeps what it held", "[cuckoo]") {
  for (const int form : {0, 3}) check_growing(cpu_tables(form), form == 0 ? 40 : 5000);
}

TEST_CASE("a CPU table whose region is overfull is laid out anew", "[cuckoo]") {
  CpuTable<std::uint64_t, std::uint64_t> table(20'000);
  const auto view = table.view();
  Words crowded;  // More than half the slots' worth, in the first of two regions.
  for (std::uint64_t key = 0; crowded.size() < 10'100; ++key) {
    if (view.layout.region(view.layout.hash(key)) == 0) crowded.push_back(key);
  }
  CHECK(table.insert(crowded, crowded) == crowded.size());
  CHECK(table.effort().rebuilds == 1);
  const auto is_intact = [after = table.view()](std::uint64_t key) {
    std::uint64_t value = 0;
    return after.contains(key) && after.find(key, value) && value == key;
  };
  CHECK(std::all_of(crowded.begin(), crowded.end(), is_intact));
  CHECK_FALSE(table.view().contains(crowded.back() + 1));
}

TEST_CASE("the CPU table does not depend on the number of threads", "[cuckoo]") {
  const auto slots_with = [](int threads) {
    Mirrored both(cpu_tables(0, threads)(72'000));
    both.table->insert(both.keys(70'000), {});
    return both.table->slots();
  };
  CHECK((slots_with(1) == slots_with(5)));
}

TEST_CASE("a table refuses sizes that do not match", "[cuckoo]") {
  using Map = CpuTable<std::uint64_t, std::uint64_t>;
  Map table(0);
  Words two{1, 2};
  std::uint8_t flag = 0;
  CHECK_THROWS_WITH(table.insert(two), "there are 2 keys, but 0 values");
  CHECK_THROWS_WITH(table.find(two, {&flag, 1}), "there are 2 keys, but 1 flags");
  CHECK_THROWS_WITH(Map(most_slots + 1), Says("at most 2^33"));
  CHECK_THROWS_WITH(Map({two.data(), two.data(), 2}), Says("whole buckets"));
}

// Hidden, since it takes 17 GB.
TEST_CASE("a CPU table of over 2^32 slots", "[.large]") {
  CpuOptions options;
  options.threads = 8;
  CpuTable<std::uint32_t> table((std::size_t{1} << 32) + (1 << 20), options);
  check_large<HostMemory>(table, 1 << 22);
}

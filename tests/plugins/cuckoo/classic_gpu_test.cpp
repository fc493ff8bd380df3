#include "classic/atomic_table.hpp"
#include "classic_checks.hpp"
#include "support/gpu.hpp"

using namespace cuckoo;

TEST_CASE("the atomic table holds exactly its keys", "[cuckoo][gpu]") {
  if (no_gpu()) return;
  const auto [hashes, ratio] = GENERATE(table<int, double>({{2, 2.5}, {3, 1.15}, {4, 1.08}}));
  const HashKind kind = GENERATE(HashKind::xxhash, HashKind::xxh32, HashKind::linear);
  const auto build = [kind, hashes = hashes](const Keys& keys, std::size_t size,
                                             const Keys& queries) {
    const auto slots = to_device(Keys(size, 1));
    const auto found = to_device(std::vector<std::uint8_t>(queries.size(), 9));
    const auto device_queries = to_device(queries);
    const bool separate = kind == HashKind::xxh32;
    AtomicTable table(slots.span(), HashFunctions::over(size, kind, hashes, separate), generous,
                      nullptr);
    table.build(to_device(Keys{empty_slot}).span(), 1);
    const BuildReport report = table.build(to_device(keys).span(), 2);
    if (report.built) table.find(device_queries.span(), found.span());
    return Built{report, to_host(slots), to_host(found)};
  };
  check_table(build, ratio);
}

#include "protocol/probes.hpp"

#include <linux/perf_event.h>

#include <cctype>
#include <charconv>
#include <map>

namespace assay::host {
namespace {

std::map<std::string, PerfEvent> named_perf_events() {
  std::map<std::string, PerfEvent> events;
  const auto add = [&](std::uint32_t type, const Names& in_order_of_codes) {
    for (std::size_t code = 0; code < in_order_of_codes.size(); ++code)
      events[in_order_of_codes[code]] = {type, code};
  };
  add(PERF_TYPE_HARDWARE,
      {"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
       "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"});
  add(PERF_TYPE_SOFTWARE, {"cpu-clock", "task-clock", "page-faults"});
  events["cpu-cycles"] = events["cycles"];
  events["branch-instructions"] = events["branches"];
  events["minor-faults"] = {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN};
  events["major-faults"] = {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ};
  const Names caches{"L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB"};
  const Names accesses{"load", "store"};
  for (std::size_t cache = 0; cache < caches.size(); ++cache) {
    for (std::size_t access = 0; access < accesses.size(); ++access) {
      const std::string stem = caches[cache] + "-" + accesses[access];
      const std::uint64_t code = cache | access << 8;
      events[stem + "s"] = {PERF_TYPE_HW_CACHE, code};
      events[stem + "-misses"] = {PERF_TYPE_HW_CACHE, code | PERF_COUNT_HW_CACHE_RESULT_MISS << 16};
    }
  }
  return events;
}

}  // namespace

std::string counter_column(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return "run_" + name;
}

PerfEvent perf_event_named(const std::string& name) {
  Names known;
  for (const auto& [listed, event] : named_perf_events()) {
    if (listed == name) return event;
    known.push_back(listed);
  }
  if (name.starts_with('r')) {
    PerfEvent raw{PERF_TYPE_RAW};
    const char* const end = name.data() + name.size();
    const auto read = std::from_chars(name.data() + 1, end, raw.config, 16);
    if (read.ec == std::errc() && read.ptr == end) return raw;
  }
  fail("{}", unknown_name("counter", name, known));
}

}  // namespace assay::host

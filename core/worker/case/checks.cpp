#include "worker/case/measure.hpp"

#include <malloc.h>

#include <assay/support/available_memory.hpp>

#include <bitset>

#ifdef __SANITIZE_ADDRESS__
// NOLINTNEXTLINE(bugprone-reserved-identifier): GCC ships no header for it.
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace assay::host {
namespace {

// What a plugin can leak. CUDA gives only the whole card's use of memory, which other processes
// change too. But the driver keeps a record on the heap of every allocation, stream and event,
// however small.
inline constexpr std::array resources{"bytes of heap", "bytes of mapped memory",
                                      "file descriptor(s)", "thread(s)"};
using Usage = std::array<std::int64_t, resources.size()>;

struct HostMemory {
  std::size_t heap;
  std::size_t mapped;  // Apart from the heap.
};

HostMemory read_host_memory() {
#ifdef __SANITIZE_ADDRESS__
  return {__sanitizer_get_current_allocated_bytes(), 0};  // Its quarantine keeps mappings.
#else
  const std::size_t all = proc_bytes("/proc/self/status", "VmSize:", 0);
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();
#endif
  return {static_cast<std::size_t>(heap.uordblks + heap.hblkhd), all - heap.arena - heap.hblkhd};
#endif
}

std::int64_t count_entries(const char* folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

Usage read_usage() {
  const HostMemory host = read_host_memory();
  return {static_cast<std::int64_t>(host.heap), static_cast<std::int64_t>(host.mapped),
          count_entries("/proc/self/fd"), count_entries("/proc/self/task")};
}

// `between` runs after the outputs are poisoned, and before they are verified.
bool accepts(LiveCase& live, Poisoning how, const std::function<void()>& between) {
  // The right answer may equal one of the two patterns.
  for (int pattern = 0; pattern < 2; ++pattern) {
    live.arrays().poison_outputs(how);
    try {
      between();
      live.arrays().check_outputs_for_nan();
      live.verify();
    } catch (const Failure&) {
      if (live.gpu() != nullptr) live.gpu()->synchronize();  // A GPU fault is not a refusal.
      return false;
    }
  }
  return true;
}

}  // namespace

Outcome verify_without_run(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  LiveCase live(plugin, request, hooks);
  return live.conduct([&](Outcome&) {
    if (live.arrays().outputs_are_empty()) throw Skipped("its outputs are empty");
    live.begin({Stage::without_run});
    // The host's own test for NaN would cover for a verify that looks at nothing.
    for (const bool without_nan : {false, true})
      if (accepts(live, {without_nan, true}, [&] { live.arrays().download_outputs(); }))
        throw Wrong("verify passed although run was left out, and the outputs held only poison");
    const auto all_but_run = [&] {
      live.arrays().restore_in_place();
      live.reset();
      live.collect();
      if (!live.arrays().all_have_room()) throw Wrong("only run could fill them");
      live.arrays().download_outputs();
    };
    if (accepts(live, {}, all_but_run)) throw Skipped("setup, reset or collect gives the answer");
  });
}

Outcome find_leaks(const PluginTable& plugin, const RunCase& request, const Hooks& hooks) {
  constexpr int most_repeats = 8;
  std::bitset<resources.size()> growing;
  growing.set();
  Usage now = read_usage();
  Usage before{};
  for (int repeat = 0; repeat < most_repeats && growing.any(); ++repeat) {
    if (Outcome outcome = measure_case(plugin, request, hooks); outcome.status != Status::ok) {
      outcome.message = "when the case is repeated: " + outcome.message;
      return outcome;
    }
    before = std::exchange(now, read_usage());
    for (std::size_t kind = 0; kind < resources.size(); ++kind)
      if (now[kind] <= before[kind]) growing.reset(kind);
  }
  Outcome outcome;
  if (growing.none()) return outcome;
  Names leaks;
  for (std::size_t kind = 0; kind < resources.size(); ++kind)
    if (growing[kind])
      leaks.push_back(fmt::format("{} {}", now[kind] - before[kind], resources[kind]));
  outcome.status = Status::error;
  outcome.message = "each repeat of the case leaks " + join(leaks, " and ");
  if (find_named(plugin.info.variants, request.current.variant)->on_gpu())
    outcome.message += ", which may be a CUDA allocation, stream or event";
  return outcome;
}

}  // namespace assay::host

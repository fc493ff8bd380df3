#include "worker/conditions/bandwidth.hpp"

#include "worker/conditions/card_watch.hpp"
#include "worker/conditions/team.hpp"

#include <assay/support/available_memory.hpp>
#include <assay/support/stopwatch.hpp>

#include <cstring>
#include <memory>
#include <span>

namespace assay::host {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

// Four times the last cache. Some CPUs have one for every few cores, hence the least for each.
std::size_t bytes_per_core(std::size_t cores) {
  const std::size_t wanted = std::max(4 * last_cache_bytes() / cores, 16 * mebibyte);
  const std::size_t room = proc_bytes("/proc/meminfo", "MemAvailable:", 4 * cores * wanted) / 4;
  return std::min(wanted, room / cores);
}

// Each pass moves as many bytes as the buffer has. The C library has the fastest loops for them.
constexpr int kinds_of_pass = 3;
void make_pass(int kind, std::span<char> ones) {
  const std::size_t half = ones.size() / 2;
  const void* volatile kept = nullptr;
  if (kind == 0) kept = std::memchr(ones.data(), 0, ones.size());
  if (kind == 1) kept = std::memset(ones.data(), 1, ones.size());
  if (kind == 2) kept = std::memcpy(ones.data(), ones.data() + half, half);
  static_cast<void>(kept);
}

constexpr double patience_s = 1;

}  // namespace

std::size_t last_cache_bytes() {
  std::size_t kibibytes = 0;
  std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kibibytes;
  return kibibytes * 1024;
}

Bandwidth measure_host_bandwidth(int cores) {
#ifdef __SANITIZE_ADDRESS__
  // Times mean nothing here, and the full size would add half a second to every test's sweep.
  const std::size_t bytes = std::min(bytes_per_core(cores), mebibyte);
#else
  const std::size_t bytes = bytes_per_core(cores);
#endif
  // Untouched, so that each is placed near its thread.
  std::vector<std::unique_ptr<char[]>> buffers;
  for (int core = 0; core < cores; ++core) buffers.emplace_back(new char[bytes]);
  std::vector<Team::Job> passes;
  for (int kind = 0; kind < kinds_of_pass; ++kind)
    passes.emplace_back([&, kind](int core) { make_pass(kind, {buffers[core].get(), bytes}); });
  Team team(cores);
  team.run(passes[1]);  // Some CPUs skip writing zeros over zeros.
  const std::vector<Team::Best> best = team.time(passes);
  return {
      static_cast<double>(bytes) * cores / std::ranges::min(best, {}, &Team::Best::seconds).seconds,
      !std::ranges::all_of(best, &Team::Best::is_undisturbed)};
}

Bandwidth measure_gpu_bandwidth(Gpu& gpu) {
  CardWatch card(&gpu);
  card.look();
  Bandwidth best{not_a_number, true};
  for (const Stopwatch whole; best.is_lower_bound && whole.seconds() < patience_s;) {
    best.bytes_per_s = std::fmax(best.bytes_per_s, gpu.measure_bandwidth());
    best.is_lower_bound = card.look() != Disturbance::none;
  }
  return best;
}

}  // namespace assay::host

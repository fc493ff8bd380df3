#include "worker/conditions/bandwidth.hpp"

#include "worker/conditions/card_watch.hpp"
#include "worker/conditions/core_watch.hpp"

#include <assay/support/available_memory.hpp>
#include <assay/support/stopwatch.hpp>

#include <barrier>
#include <cstring>
#include <memory>
#include <span>
#include <thread>

namespace assay::host {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

// Four times the last cache. Some CPUs have one for every few cores, hence the least for each.
std::size_t bytes_per_core(std::size_t cores) {
  std::size_t cache_kib = 0;
  std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> cache_kib;
  const std::size_t wanted = std::max(4 * cache_kib * 1024 / cores, 16 * mebibyte);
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

// A buffer and a thread for each core. The calling thread is one of them.
class Team {
 public:
  Team(int cores, std::size_t bytes) : bytes_(bytes), together_(cores) {
    // Untouched, so that each thread's pages are placed near it.
    for (int core = 0; core < cores; ++core) buffers_.emplace_back(new char[bytes]);
    // Should one fail to start, these end the worker; a jthread would wait at the barrier for ever.
    for (const auto& buffer : std::span(buffers_).subspan(1)) {
      helpers_.emplace_back([this, own = buffer.get()] {
        while (take_part(own)) {
        }
      });
    }
    pass(fill);  // Some CPUs skip writing zeros over zeros.
  }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() {
    pass(leave);
    for (std::thread& helper : helpers_) helper.join();
  }

  void pass(int kind) {
    kind_ = kind;
    take_part(buffers_[0].get());
  }

 private:
  static constexpr int fill = 1;
  static constexpr int leave = -1;

  bool take_part(char* buffer) {
    together_.arrive_and_wait();
    if (kind_ == leave) return false;
    make_pass(kind_, {buffer, bytes_});
    together_.arrive_and_wait();
    return true;
  }

  std::size_t bytes_;
  int kind_ = fill;
  std::barrier<> together_;
  std::vector<std::unique_ptr<char[]>> buffers_;
  std::vector<std::thread> helpers_;
};

constexpr double patience_s = 1;

}  // namespace

Bandwidth measure_host_bandwidth() {
  const int cores = cores_within_quota();
#ifdef __SANITIZE_ADDRESS__
  // Times mean nothing here, and the full size would add half a second to every test's sweep.
  const std::size_t bytes = std::min(bytes_per_core(cores), mebibyte);
#else
  const std::size_t bytes = bytes_per_core(cores);
#endif
  Team team(cores, bytes);
  CoreWatch core_watch;
  core_watch.set_scope(CoreWatch::Scope::all_threads);
  constexpr int enough = 3;
  std::array<int, kinds_of_pass> clean{};
  double best_s = std::numeric_limits<double>::infinity();
  for (const Stopwatch whole; std::ranges::min(clean) < enough;) {
    for (int kind = 0; kind < kinds_of_pass; ++kind) {
      core_watch.begin();
      const Stopwatch watch;
      team.pass(kind);
      const double seconds = watch.seconds();
      const CoreUse use = core_watch.end();
      if (!use.was_suspended && !was_held_up(use, seconds, cores)) clean.at(kind) += 1;
      best_s = std::min(best_s, seconds);  // A disturbed pass is never too fast.
    }
    if (whole.seconds() > patience_s) break;
  }
  return {static_cast<double>(bytes) * cores / best_s, std::ranges::min(clean) == 0};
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

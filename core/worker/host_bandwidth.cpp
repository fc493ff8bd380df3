#include "worker/host_bandwidth.hpp"

#include <assay/support/available_memory.hpp>
#include <assay/support/cores.hpp>
#include <assay/support/stopwatch.hpp>

#include <barrier>
#include <cstring>
#include <memory>
#include <span>
#include <thread>
#include <vector>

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

}  // namespace

double measure_host_bandwidth() {
  constexpr int passes = 3 * kinds_of_pass;
  const int cores = usable_cores();
#ifdef __SANITIZE_ADDRESS__
  // Times mean nothing here, and the full size would add half a second to every test's sweep.
  const std::size_t bytes = std::min(bytes_per_core(cores), mebibyte);
#else
  const std::size_t bytes = bytes_per_core(cores);
#endif
  // Untouched, so that each thread's pages are placed near it.
  std::vector<std::unique_ptr<char[]>> buffers;
  for (int core = 0; core < cores; ++core) buffers.emplace_back(new char[bytes]);

  std::vector<double> marks_s;
  marks_s.reserve(passes + 1);
  const Stopwatch watch;
  std::barrier together(cores, [&]() noexcept { marks_s.push_back(watch.seconds()); });
  const auto work = [&](char* buffer) {
    std::memset(buffer, 1, bytes);  // Some CPUs skip writing zeros over zeros.
    together.arrive_and_wait();
    for (int pass = 0; pass < passes; ++pass) {
      make_pass(pass % kinds_of_pass, {buffer, bytes});
      together.arrive_and_wait();
    }
  };
  // Should one fail to start, these end the worker; a jthread would wait at the barrier for ever.
  std::vector<std::thread> threads;
  for (const auto& buffer : buffers) threads.emplace_back(work, buffer.get());
  for (std::thread& thread : threads) thread.join();

  double best_s = marks_s[1] - marks_s[0];
  for (int pass = 1; pass < passes; ++pass)
    best_s = std::min(best_s, marks_s[pass + 1] - marks_s[pass]);
  return static_cast<double>(bytes) * cores / best_s;
}

}  // namespace assay::host

#include "worker/usage.hpp"

#include <assay/support/available_memory.hpp>

#include <malloc.h>

#include <filesystem>

#ifdef __SANITIZE_ADDRESS__
// NOLINTNEXTLINE(bugprone-reserved-identifier): GCC ships no header for it.
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace assay::host {
namespace {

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
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

}  // namespace

Usage read_usage() {
  const HostMemory host = read_host_memory();
  return {static_cast<std::int64_t>(host.heap), static_cast<std::int64_t>(host.mapped),
          count_entries("/proc/self/fd"), count_entries("/proc/self/task")};
}

}  // namespace assay::host

#pragma once

#include <assay/support/available_memory.hpp>
#include <assay/support/out_of_memory.hpp>

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

namespace assay {

// Zeroed host memory, aligned to a cache line. A large buffer asks for huge pages, without which
// random access measures the TLB.
template <class T>
class HostBuffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  HostBuffer() = default;
  explicit HostBuffer(std::size_t size) : size_(size) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max() / 2;
    const std::size_t bytes = size > unlimited / sizeof(T) ? unlimited : size * sizeof(T);
    const bool large = bytes >= huge_page;
    // Linux grants more than it has, and kills the process when the pages are touched.
    const auto available = large ? available_memory() : bytes;
    void* memory = nullptr;
    if (bytes > available || posix_memalign(&memory, large ? huge_page : 64, bytes) != 0) {
      throw OutOfMemory("host", bytes, available);
    }
    data_.reset(static_cast<T*>(memory));
    if (large) madvise(memory, bytes, MADV_HUGEPAGE);  // Only advice: small pages work too.
    if (bytes > 0) std::memset(memory, 0, bytes);
  }

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::span<T> span() const { return {data(), size_}; }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace assay

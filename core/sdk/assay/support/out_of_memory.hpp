#pragma once

#include <cstddef>
#include <cstdio>
#include <new>

namespace assay {

// A bad_alloc that gives the sizes. A case that lets one escape is `skipped`.
class OutOfMemory : public std::bad_alloc {
 public:
  OutOfMemory(const char* memory, std::size_t wanted, std::size_t available) {
    constexpr double mebibyte = 1 << 20;
    std::snprintf(text_, sizeof text_, "%.0f MiB of %s memory wanted, %.0f MiB available",
                  static_cast<double>(wanted) / mebibyte, memory,
                  static_cast<double>(available) / mebibyte);
  }
  const char* what() const noexcept override { return text_; }

 private:
  char text_[128];
};

}  // namespace assay

#pragma once

#include <cuckoo/common.hpp>

#include <assay/support/cuda.hpp>

namespace cuckoo::detail {

// Device memory that is kept between operations, and grows when one needs more.
class Scratch {
 public:
  // Hands out arrays one after another. Without a base, it only adds up their sizes.
  class Cutter {
   public:
    explicit Cutter(std::byte* base = nullptr) : base_(base) {}

    template <class T>
    T* take(std::size_t count) {
      if constexpr (std::is_same_v<T, NoValue>) return nullptr;
      T* taken = base_ == nullptr ? nullptr : reinterpret_cast<T*>(base_ + used_);
      used_ += (count * sizeof(T) + 255) / 256 * 256;
      return taken;
    }

    std::size_t used() const { return used_; }

   private:
    std::byte* base_;
    std::size_t used_ = 0;
  };

  explicit Scratch(cudaStream_t stream) : stream_(stream) {}

  template <class Cut>
  static std::size_t bytes_for(Cut cut) {
    Cutter measure;
    cut(measure);
    return measure.used();
  }

  // Calls cut(cutter) twice: to learn what it takes, and with room for that. Earlier arrays become
  // void.
  template <class Cut>
  void arrange(Cut cut) {
    if (const std::size_t needed = bytes_for(cut); needed > memory_.size()) {
      memory_ = {};
      memory_ = assay::DeviceBuffer<std::byte>(needed);
      // Kernels copy whole tiles, gaps too, and compute-sanitizer would take that for a fault.
      assay::check_cuda(cudaMemsetAsync(memory_.data(), 0xA5, memory_.size(), stream_),
                        "cudaMemset");
    }
    Cutter cutter(memory_.data());
    cut(cutter);
  }

  template <class Key, class Value>
  Entries<Key, Value> entries(std::size_t count) {
    Entries<Key, Value> taken;
    arrange([&](Cutter& cutter) {
      taken = {cutter.take<Key>(count), cutter.take<Value>(count), count};
    });
    return taken;
  }

  std::size_t bytes() const { return memory_.size(); }

 private:
  cudaStream_t stream_;
  assay::DeviceBuffer<std::byte> memory_;
};

}  // namespace cuckoo::detail

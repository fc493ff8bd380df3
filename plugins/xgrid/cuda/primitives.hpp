// Scratch memory, and the few CUB calls that xgrid needs, which are slow to compile.
#pragma once

#include <assay/support/cuda.hpp>

#include <cstdint>
#include <vector>

namespace xgrid {

// Device memory that grows to the largest size asked for, so only a first run allocates.
template <class T>
class Scratch {
 public:
  // Growing discards the contents.
  T* reserve(std::size_t size) {
    if (size > buffer_.size()) {
      buffer_ = {};
      buffer_ = assay::DeviceBuffer<T>(size);
    }
    return data();
  }
  T* data() const { return buffer_.data(); }

 private:
  assay::DeviceBuffer<T> buffer_;
};

template <class T>
std::vector<T> fetch(const T* device, std::size_t count, cudaStream_t stream) {
  std::vector<T> host(count);
  assay::check_cuda(
      cudaMemcpyAsync(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost, stream),
      "copying from the GPU");
  assay::check_cuda(cudaStreamSynchronize(stream), "waiting for the GPU");
  return host;
}

class Primitives {
 public:
  explicit Primitives(cudaStream_t stream) : stream_(stream) {}

  // Replaces `size` counts by the sums of those before each, and puts their total after them.
  void counts_to_starts(std::uint64_t* counts, std::size_t size);

  // A stable sort of keys that are below `limit`.
  void sort_pairs(const std::uint32_t* keys, const std::uint32_t* values, std::uint32_t* keys_out,
                  std::uint32_t* values_out, std::uint32_t size, std::uint32_t limit);

  // A stable sort by the bits from `low_bit` up to `end_bit`. Returns which of the two arrays then
  // has the keys.
  std::uint64_t* sort_keys(std::uint64_t* keys, std::uint64_t* spare, std::size_t size, int low_bit,
                           int end_bit);

  // Waits for the stream.
  std::uint64_t read(const std::uint64_t* device);

 private:
  cudaStream_t stream_;
  Scratch<std::byte> workspace_;
  assay::Pinned<std::uint64_t> mailbox_ = assay::make_pinned<std::uint64_t>();
};

}  // namespace xgrid

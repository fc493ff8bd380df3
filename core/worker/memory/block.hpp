#pragma once

#include "worker/gpu.hpp"
#include "worker/memory/digest.hpp"

#include <array>
#include <memory>
#include <optional>
#include <span>

namespace assay::host {

// Passes over host memory, which threads share if it is large.
using Bytes = std::span<std::byte>;

void fill_bytes(Bytes bytes, std::uint8_t value);
void copy_bytes(Bytes from, std::byte* to);
// Leaves them in no cache of the CPU, from where a GPU would read them more slowly.
void stream_bytes(Bytes from, std::byte* to);
Digest digest_of(const Region& region);

// The index of the first NaN among floats, or of the first bool that is neither 0 nor 1.
std::optional<std::size_t> find_invalid(Bytes bytes, std::uint32_t element);

// Memory on the host or on a GPU, between two guards. Copies of a Block share it.
class Block {
 public:
  Block() = default;
  // Zeros on the host, if `gpu` is null. Blocks with another `number` have other guard bytes, so
  // that copying past the end of one changes the next.
  Block(Gpu* gpu, std::size_t size, std::size_t number);
  // Someone else's memory, without guards.
  Block(Gpu* gpu, Bytes bytes)
      : gpu_(gpu), memory_(std::shared_ptr<void>(), bytes.data()), bytes_(bytes) {}

  Gpu* gpu() const { return gpu_; }
  Bytes bytes() const { return bytes_; }
  std::byte* data() const { return bytes_.data(); }

  std::array<Bytes, 2> guards() const;  // Before and after.
  Digest guard_digest() const { return guard_digest_; }

  void fill(std::uint8_t value) const { fill(bytes_, value); }
  // Lets copies to and from the GPU run at the speed of the bus, and wait behind the gate.
  void pin(Gpu& gpu) { memory_ = gpu.pin(memory_, bytes_); }
  // Both return the seconds spent on the bus.
  double copy_from(Bytes host) const;
  double copy_to(Bytes host) const;

 private:
  void fill(Bytes part, std::uint8_t value) const;

  Gpu* gpu_ = nullptr;
  std::shared_ptr<std::byte> memory_;
  Bytes bytes_;
  Digest guard_digest_ = 0;
};

}  // namespace assay::host

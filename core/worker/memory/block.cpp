#include "worker/memory/block.hpp"

#include "worker/profilers.hpp"

#include <assay/support/host_buffer.hpp>

namespace assay::host {
namespace {

// A page, so that no two blocks are pinned in one. To a sanitizer, guards would look like memory
// that a variant may use.
std::size_t guard_size([[maybe_unused]] const Gpu* gpu) {
#ifdef __SANITIZE_ADDRESS__
  if (gpu == nullptr) return 0;
#endif
  return gpu != nullptr && under_compute_sanitizer() ? 0 : 4096;
}

std::shared_ptr<std::byte> allocate(Gpu* gpu, std::size_t size) {
  if (gpu != nullptr) return gpu->allocate(size);
  const auto buffer = std::make_shared<HostBuffer<std::byte>>(size);
  return {buffer, buffer->data()};
}

}  // namespace

Block::Block(Gpu* gpu, std::size_t size, std::size_t number) : gpu_(gpu) {
  const std::size_t guard = guard_size(gpu);
  memory_ = allocate(gpu, std::min(size, SIZE_MAX / 2) + 2 * guard);
  bytes_ = {memory_.get() + guard, size};
  // As floats these are tiny, so that adding to one changes it.
  const auto value = static_cast<std::uint8_t>(0x11 + number % 31);
  for (const Bytes part : guards()) fill(part, value);
  const std::vector expected(guard, std::byte{value});
  guard_digest_ = digest_of({expected.data(), guard});
}

std::array<Bytes, 2> Block::guards() const {
  const auto guard = static_cast<std::size_t>(data() - memory_.get());
  return {Bytes(memory_.get(), guard), Bytes(data() + bytes_.size(), guard)};
}

void Block::fill(Bytes part, std::uint8_t value) const {
  gpu_ != nullptr ? gpu_->fill(part, value) : fill_bytes(part, value);
}

double Block::copy_from(Bytes host) const {
  if (gpu_ != nullptr) return gpu_->upload(host, data());
  copy_bytes(host, data());
  return 0;
}

double Block::copy_to(Bytes host) const {
  if (gpu_ != nullptr) return gpu_->download(host, data());
  copy_bytes(bytes_.first(host.size()), host.data());
  return 0;
}

}  // namespace assay::host

// Plugins use the runner's operator new, so that a std::vector that is too large gives its size.
#include <assay/support/available_memory.hpp>
#include <assay/support/out_of_memory.hpp>

#include <cstdlib>

namespace {

// Returns only if it is worth trying again.
void handle_failed_allocation(std::size_t bytes) {
  constexpr std::size_t leaves_room_to_ask = 1 << 20;
  const std::new_handler handler = std::get_new_handler();
  if (handler == nullptr && bytes < leaves_room_to_ask) throw std::bad_alloc();
  if (handler == nullptr) throw assay::OutOfMemory("host", bytes, assay::available_memory());
  handler();
}

}  // namespace

void* operator new(std::size_t bytes) {
  for (;;) {
    if (void* memory = std::malloc(std::max<std::size_t>(bytes, 1))) return memory;
    handle_failed_allocation(bytes);
  }
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
  for (void* memory = nullptr;;) {
    if (posix_memalign(&memory, boundary, std::max<std::size_t>(bytes, 1)) == 0) return memory;
    handle_failed_allocation(bytes);
  }
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

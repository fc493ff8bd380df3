// Plugins use the runner's operator new, so that a std::vector that is too large gives its size.
#include <assay/support/available_memory.hpp>
#include <assay/support/out_of_memory.hpp>

#include <cstdlib>

void* operator new(std::size_t bytes) {
  for (;;) {
    if (void* memory = std::malloc(std::max<std::size_t>(bytes, 1))) return memory;
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) break;
    handler();
  }
  constexpr std::size_t leaves_room_to_ask = 1 << 20;
  if (bytes < leaves_room_to_ask) throw std::bad_alloc();
  throw assay::OutOfMemory("host", bytes, assay::available_memory());
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

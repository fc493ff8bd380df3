// libFuzzer's entry point, for the target that ASSAY_FUZZ names.
#include "target.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const Target target = [] {
    auto targets = host_targets();
    targets.merge(plugin_targets());
    const char* name = std::getenv("ASSAY_FUZZ");
    return targets.at(name != nullptr ? name : "");
  }();
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == static_cast<ssize_t>(size));
  try {
    target("/proc/self/fd/" + std::to_string(file));
  } catch (const std::runtime_error& refusal) {
    require(*refusal.what() != '\0');
  }
  return 0;
}

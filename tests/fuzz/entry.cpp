// libFuzzer's entry point, for the target that ASSAY_FUZZ names.
#include "target.hpp"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const Target target = [] {
    const char* name = std::getenv("ASSAY_FUZZ");
    return all_targets().at(name != nullptr ? name : "");
  }();
  accepts(target, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}

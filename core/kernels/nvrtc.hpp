// CUDA's compiler as a library. It is large, so it is loaded from the toolkit when first needed.
#pragma once

#include "common/text.hpp"

namespace assay::host {

// Both throw if there is none.
fs::path nvrtc_path();

struct Cubin {
  std::string bytes;  // Empty if it did not compile.
  std::string log;    // With what ptxas says of registers and memory.
};
Cubin compile_cubin(const std::string& text, Names flags);

}  // namespace assay::host

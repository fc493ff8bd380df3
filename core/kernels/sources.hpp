#pragma once

#include "common/text.hpp"

namespace assay::host {

// Those of the user: in the source, and for the CPU in CXXFLAGS. Folders start from the source's.
Names kernel_flags(const fs::path& source, bool on_gpu);

// The source, then the files that it or its flags name. NVRTC cannot list those, so this follows
// every #include, whatever #if it is under, to all folders but the compiler's own. Throws.
Names kernel_files(const fs::path& source, bool on_gpu);

}  // namespace assay::host

#pragma once

#include "common/text.hpp"

namespace assay::host {

// The flags in the source, with the paths of -I made absolute.
Names kernel_flags(const fs::path& source);

// The source, then the files that it or its flags name. NVRTC cannot list those, so this follows
// every #include, whatever #if it is under, to the source's folder and those of -I. Throws.
Names kernel_files(const fs::path& source);

}  // namespace assay::host

#pragma once

#include "engine/context.hpp"

namespace assay::host {

// Builds a plugin from one C++ or CUDA file, unless the user's cache has it for the same compiler,
// flags and contents, those of its headers included. The compiler prints to stderr itself. Throws
// UsageError.
LibraryInfo compile_plugin(const Context& context, const fs::path& source);

}  // namespace assay::host

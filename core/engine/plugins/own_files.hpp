// Which of the files that went into a plugin are its author's.
#pragma once

#include "engine/plugins/compiler.hpp"

namespace assay::host {

// The source, and then `files` without the headers and archives of the system, compiler and SDK.
Names users_own(const Context& context, const fs::path& source, const Compiler& compiler,
                const Names& header_folders, Names files);

}  // namespace assay::host

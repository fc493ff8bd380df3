// What compiling a plugin and compiling a kernel have in common. These throw UsageError.
#pragma once

#include "common/text.hpp"

namespace assay::host {

// As a shell splits them, but nothing is run.
Names words_of(const std::string& text);

// From its lines of the form "// assay: -march=native".
Names flags_in(const fs::path& source);

// The one that this variable of the environment names.
fs::path named_program(const char* variable);
fs::path find_cpp_compiler();

// All but the flags that decides what the program makes of given files.
std::string compiler_identity(const fs::path& program, const Names& flags);

}  // namespace assay::host

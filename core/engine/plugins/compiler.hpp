// The command that builds a plugin from one file.
#pragma once

#include "engine/context.hpp"

namespace assay::host {

struct Compiler {
  fs::path program;
  Names flags;    // Those that are worth recording. They follow the source.
  Names setting;  // The rest: the SDK, and what makes a plugin.
  // All else that decides what it makes of given files.
  std::string identity;
  bool is_nvcc;
  std::string host;  // nvcc's host compiler, if the flags name one.
};

// nvcc for a .cu file, if there is one, and otherwise the C++ compiler. Throws UsageError.
Compiler choose_compiler(const Context& context, const fs::path& source);

// Those that it searches by itself. Its own path does not tell, since it may be a wrapper, and
// nvcc's host compiler may be anywhere.
Names header_folders(const Compiler& compiler, const fs::path& source);

// nvcc refuses -arch=native for a card that it does not know. Without it, the CPU variants still
// run, and the others say what is amiss. This asks nvcc, so call it only before compiling.
Compiler for_known_cards(Compiler compiler);

}  // namespace assay::host

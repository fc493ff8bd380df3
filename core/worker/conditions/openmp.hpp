#pragma once

#include "common/text.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace assay::host {

// Runs a parallel region.
using Parallel = void(void (*body)(void*), void* data, unsigned threads, unsigned flags);

// That of the OpenMP which these loaded libraries link, or null. The host links none of its own.
inline Parallel* find_openmp(const Names& paths) {
  void* found = nullptr;
  for (const std::string& path : paths) {
    void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_NOLOAD);
    if (library == nullptr) continue;
    // GCC's name, which LLVM's and Intel's runtimes have too.
    if (void* symbol = dlsym(library, "GOMP_parallel")) found = symbol;
    dlclose(library);
  }
  return reinterpret_cast<Parallel*>(found);
}

}  // namespace assay::host

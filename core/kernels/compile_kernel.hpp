#pragma once

#include "protocol/kernel_job.hpp"

namespace assay::host {

// Of a CUDA kernel. Each is the most among the functions of its source.
struct KernelResources {
  double registers = not_a_number;
  double spill_bytes = not_a_number;
  double shared_bytes = not_a_number;
};

struct CompiledKernel {
  fs::path file;  // A cubin or a shared library, in the user's cache.
  KernelResources resources;
};

// Its message has the first error.
struct CompileError : std::runtime_error {
  CompileError(const std::string& message, std::string log)
      : std::runtime_error(message), log(std::move(log)) {}
  std::string log;
};

// From the cache, if it is there. Several processes may do this at once.
CompiledKernel compile_kernel(const KernelJob& job);

}  // namespace assay::host

#pragma once

#include "common/text.hpp"

#include <assay/abi.h>

#include <memory>

namespace assay::host {

// A variant's compiled kernel, loaded. Every call throws if it fails.
class Module {
 public:
  virtual ~Module() = default;

  // As in the ABI.
  virtual void* function(const char* name) = 0;
  virtual void launch(const char* name, const assay_launch& launch) = 0;
  // The most that a launch has asked for.
  virtual double dynamic_shared_bytes() const { return 0; }
};

std::unique_ptr<Module> load_cpu_module(const fs::path& library);
// A cubin or PTX, into the current context.
std::unique_ptr<Module> load_cuda_module(const std::string& image, void* stream);

[[noreturn]] void refuse_function(const char* name);

}  // namespace assay::host

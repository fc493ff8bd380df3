#pragma once

#include "protocol/plugin_info.hpp"

namespace assay::host {

// A variant's kernel, to be compiled for one case.
struct KernelJob {
  std::string source;
  std::string macros;      // Lines of #define.
  std::string capability;  // Of the GPU, such as "9.0"; empty for the CPU.

  auto operator<=>(const KernelJob&) const = default;
};

// The variant must have a kernel. `capability` counts only if that is for the GPU.
KernelJob kernel_job(const PluginInfo& plugin, const VariantInfo& variant,
                     const std::vector<Value>& values, const std::string& capability);

// "#define BM 64\n", or nothing if it is unset. Text is quoted, unless it is one of the plugin's
// own choices and looks like a name, such as a type's.
std::string macro_for(const ParameterInfo& parameter, const Value& value);
// As C++ reads it back.
std::string cpp_literal(const Value& value);

}  // namespace assay::host

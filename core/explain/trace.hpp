#pragma once

#include "explain/passes.hpp"

namespace assay::host {

// An activity as the GPU recorded it.
struct Traced {
  Activity activity;  // With its mangled name as its signature, and no times.
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint32_t call = 0;  // Counts the calls that enqueue work.
  bool is_in_graph = false;
};

// Keeps what was enqueued between the last two markers, and sets the values of `kernels`.
void note_trace(std::vector<Traced> trace, Findings& findings);

// Without its namespaces, template arguments and parameters.
std::string short_name(const std::string& signature);

}  // namespace assay::host

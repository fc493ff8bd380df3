// Cases under NVIDIA's compute-sanitizer.
#pragma once

#include "engine/context.hpp"

#include <array>

namespace assay::host {

inline constexpr std::array sanitizer_tools{"memcheck", "initcheck", "racecheck", "synccheck"};

// On PATH, or in the CUDA toolkit. Throws if it is in neither.
fs::path find_sanitizer();

struct Finding {
  std::string summary;  // Empty if the cases are clean.
  std::string report;   // All that the sanitizer wrote.
};

// Runs the cases in one worker under one of the tools.
Finding run_sanitized(const Context& context, const fs::path& sanitizer, const std::string& tool,
                      int gpu, const std::vector<RunCase>& requests);

}  // namespace assay::host

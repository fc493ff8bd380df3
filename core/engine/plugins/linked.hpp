// The shared libraries that a plugin links, which may hold its kernels.
#pragma once

#include "engine/workers/process.hpp"

namespace assay::host {

using Paths = std::vector<fs::path>;

Names runners_libraries(const Context& context);

// Those that a worker loads with these, other than the system's and the runner's.
Paths linked_libraries(const Context& context, Names plugin, const Environment& environment = {});

bool is_within(const fs::path& file, const fs::path& folder);
fs::path folder_of(const fs::path& file);

template <class Files>
bool is_among(const fs::path& file, const Files& files) {
  return std::ranges::any_of(files, [&](const auto& other) { return is_same_file(file, other); });
}

}  // namespace assay::host

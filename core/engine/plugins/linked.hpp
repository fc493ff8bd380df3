// The shared libraries that a plugin links, which may hold its kernels.
#pragma once

#include "engine/workers/process.hpp"

namespace assay::host {

using Paths = std::vector<std::filesystem::path>;

// Those that a worker loads with these, other than the system's and the runner's.
Paths linked_libraries(const Context& context, const Names& plugin,
                       const Environment& environment = {});

bool is_within(const std::filesystem::path& file, const std::filesystem::path& folder);
std::filesystem::path folder_of(const std::filesystem::path& file);

template <class Files>
bool is_among(const std::filesystem::path& file, const Files& files) {
  return std::ranges::any_of(files, [&](const auto& other) { return is_same_file(file, other); });
}

}  // namespace assay::host

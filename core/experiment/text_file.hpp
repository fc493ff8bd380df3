#pragma once

#include <filesystem>
#include <string>

namespace assay::host {

// An experiment file as UTF-8 with plain newlines, from UTF-8 or UTF-16 with any line endings.
// Throws UsageError.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace assay::host

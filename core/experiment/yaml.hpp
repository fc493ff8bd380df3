#pragma once

#include "experiment/node.hpp"

namespace assay::host {

// An experiment file as UTF-8 with plain newlines, from UTF-8 or UTF-16 with any line endings.
// Throws UsageError.
std::string read_text_file(const fs::path& path);

// Parses one document, with aliases and `<<` merges expanded. Throws UsageError.
Node parse_yaml(const std::string& text, const Source& source);

}  // namespace assay::host

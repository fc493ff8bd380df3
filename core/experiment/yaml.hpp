#pragma once

#include "experiment/node.hpp"

namespace assay::host {

// Parses one document, with aliases and `<<` merges expanded. Throws UsageError.
Node parse_yaml(const std::string& text, const Source& source);

}  // namespace assay::host

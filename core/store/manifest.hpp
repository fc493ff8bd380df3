// Named values in one attribute, a line for each: "name = value".
#pragma once

#include "store/table.hpp"

namespace assay::host {

using Manifest = std::map<std::string, std::string>;

std::string manifest_text(const Manifest& manifest);
Manifest read_manifest(const std::string& text);

// "keys was 8, is 16", for each name. A value that is not there is called `absent`.
Names changes_between(const Manifest& before, const Manifest& after, const char* absent);

}  // namespace assay::host

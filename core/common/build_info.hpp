// Defined in a file that the build generates from cmake/build_info.cpp.in.
#pragma once

namespace assay::host::build_info {

extern const char* const version;
extern const char* const commit;  // Ends in "-dirty" after edits; empty outside a git checkout.
extern const char* const compiler;

}  // namespace assay::host::build_info

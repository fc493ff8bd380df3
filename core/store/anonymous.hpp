// Result files are passed around, so they say nothing of their maker that nobody typed.
#pragma once

#include <string>

namespace assay::host {

// ASSAY_HOST_NAME, or else a code such as "host-3fa91c07" that tells this machine from others.
std::string host_code();

// For comparing. Older files hold a machine's real name, which for this machine becomes its code.
std::string as_host_code(const std::string& stored);

// With paths in the current folder made relative, ~ for the home folder, and `runner` for this
// program.
std::string without_own_paths(std::string text);

}  // namespace assay::host

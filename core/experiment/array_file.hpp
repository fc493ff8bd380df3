#pragma once

#include "protocol/case.hpp"

namespace assay::host {

// Reads the header of a .npy or .safetensors file, and finds the array for the input of this name:
// the tensor that `tensor` names, or else the one named like the input, or the only one. Throws
// std::runtime_error, with the cause.
FileInput find_array(const std::string& input, const fs::path& path, const std::string& tensor);

}  // namespace assay::host

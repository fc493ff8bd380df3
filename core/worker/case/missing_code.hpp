// What to say when a GPU cannot run the code that was built.
#pragma once

#include <string>
#include <string_view>

namespace assay::host {

// Whether a message, from any library, quotes one of CUDA's errors for that.
bool tells_of_missing_code(std::string_view message);

// "the plugin has no code for ...: build it ...". The capability is written like "8.6".
std::string missing_code(std::string_view owner, std::string_view card,
                         const std::string& capability);

}  // namespace assay::host

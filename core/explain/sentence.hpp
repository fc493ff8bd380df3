// What bounds a case, and how close it is to that. docs/explaining.md has the rules.
#pragma once

#include "explain/passes.hpp"

namespace assay::host {

struct Explanation {
  std::string bound;  // One word, for scripts.
  std::string sentence;
};

// Both use whatever has been found, and say so if that is too little.
Explanation explain_gpu_case(const Timed& timed, const Findings& findings);
Explanation explain_cpu_case(const Timed& timed, const Findings& findings, int cores);

}  // namespace assay::host

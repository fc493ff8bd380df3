// Kernels that do nothing but multiply and add. They are PTX for the driver to compile, so that a
// card is measured with its own instructions, whichever cards the runner was built for.
#pragma once

#include <string>
#include <vector>

namespace assay::host {

struct PeakKernels {
  // It takes a 32-bit number of turns, and a null pointer.
  struct Kernel {
    std::string name;   // That of its column.
    double operations;  // Of one thread, in one turn.
  };
  static constexpr unsigned block_size = 256;

  std::string ptx;
  std::vector<Kernel> kernels;
};

// For a compute capability such as 90.
PeakKernels peak_kernels(int capability);

}  // namespace assay::host

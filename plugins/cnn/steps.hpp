#pragma once

#include <assay/case.hpp>

#include <memory>

namespace cnn {

// The workload's steps, in the case's precision.
class Steps {
 public:
  virtual ~Steps() = default;
  virtual void redraw(assay::Case& c) = 0;  // The images; the network stays.
  virtual void verify(assay::Case& c) = 0;
  virtual bool next_chunk(assay::Case& c) = 0;
  virtual void write_files(assay::Case& c) = 0;
};

// Reads or draws the inputs, and makes the arrays.
std::unique_ptr<Steps> set_up_steps(assay::Case& c);

}  // namespace cnn

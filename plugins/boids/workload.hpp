#pragma once

#include <assay/case.hpp>

namespace boids {

struct Workload {
  static void resolve(assay::Case& c);
  static void setup(assay::Case& c);
  static void verify(assay::Case& c);
  static void write_files(assay::Case& c);
};

}  // namespace boids

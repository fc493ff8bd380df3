#pragma once

#include "host_flock.hpp"

#include <assay/drawing.hpp>

#include <optional>

namespace boids {

class Workload {
 public:
  static void resolve(assay::Case& c);
  void setup(assay::Case& c);
  // Keeps the velocities, so that a solver may prepare its fixed point from them.
  void redraw(assay::Case& c) const;
  static void verify(assay::Case& c);
  static void write_files(assay::Case& c);
  static void show(assay::Case& c, assay::Drawing& drawing);

 private:
  std::optional<HostFlock> warmed_;
};

}  // namespace boids

#pragma once

#include <assay/drawing.hpp>

namespace voronoi {

inline constexpr std::int64_t max_sites = std::int64_t{1} << 30;

struct Workload {
  static void resolve(assay::Case& c);
  static void setup(assay::Case& c);
  static void redraw(assay::Case& c);
  static void verify(assay::Case& c);
  static void write_files(assay::Case& c);
  static void show(assay::Case& c, assay::Drawing& drawing);
};

}  // namespace voronoi

// The studio's picture of a case.
#pragma once

#include "proof/overlap_check.hpp"

#include <assay/drawing.hpp>

namespace xgrid {

// A map of each grid's values, with one region and one colour scale. Further slices are ignored.
void draw_maps(assay::Drawing& drawing, const Scene& scene, const std::string& name,
               std::span<const double> source, std::span<const double> target);

}  // namespace xgrid

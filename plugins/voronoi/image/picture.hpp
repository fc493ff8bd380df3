#pragma once

#include "image/png.hpp"
#include "map.hpp"

namespace voronoi {

struct Style {
  bool dots = false;
  bool borders = false;
};

// Distinct for the first 2^24 labels. The first 5 million are light enough for dots to show on.
Rgb colour_of(Label label);

void write_picture(const std::filesystem::path& path, Size size, std::span<const Point> sites,
                   std::span<const Label> labels, Style style);

}  // namespace voronoi

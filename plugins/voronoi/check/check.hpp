#pragma once

#include "map.hpp"

#include <span>
#include <string>

namespace voronoi {

// Proves every label right, or describes a wrong one; returns "" if there is none.
//
// A site's true cell is an intersection of half-planes, so it is convex, ties included. A pixel
// midway between two others with its label is therefore right if they are. The corners of the
// convex hull of a label's pixels are midway between no such pair, so searching for just the pixels
// that are not between one covers the whole hull, and with it every pixel that has the label.
std::string check_labels(Size size, std::span<const Point> sites, std::span<const Label> labels);

std::string describe_wrong(Point pixel, Label given, Label right);

}  // namespace voronoi

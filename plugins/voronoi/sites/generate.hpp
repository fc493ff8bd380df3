#pragma once

#include "map.hpp"

#include <span>
#include <string>
#include <vector>

namespace voronoi {

std::vector<std::string> distribution_names();

// Sites on the map, which may coincide. They are the same for a seed on every machine.
void generate_sites(const std::string& distribution, Size size, std::uint64_t seed,
                    std::span<Point> sites);

}  // namespace voronoi

#pragma once

#include "map.hpp"

#include <filesystem>
#include <functional>
#include <span>

namespace voronoi {

struct Rgb {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;

  friend auto operator<=>(Rgb, Rgb) = default;
};

// Asks for one row at a time, from the top. The file appears whole or not at all.
void write_png(const std::filesystem::path& path, Size size,
               const std::function<void(std::int32_t y, std::span<Rgb> row)>& draw_row);

}  // namespace voronoi

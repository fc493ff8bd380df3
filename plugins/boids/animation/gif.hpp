#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

namespace boids {

struct Colour {
  std::uint8_t red, green, blue;
};
using Palette = std::array<Colour, 256>;

// A square animation that loops, at 25 frames a second. draw(frame, pixels) fills in indices into
// the palette, from the top left. The file appears whole or not at all.
void write_gif(const std::filesystem::path& path, int side, const Palette& palette,
               std::size_t frames,
               const std::function<void(std::size_t, std::span<std::uint8_t>)>& draw);

}  // namespace boids

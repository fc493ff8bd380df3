// Draws the cube and its boids in perspective, with y up.
#pragma once

#include "animation/gif.hpp"
#include "flock.hpp"

namespace boids {

constexpr int picture_side = 640;

Palette scene_palette();

// A boid is a streak along its velocity, whose x, y and z give its red, green and blue.
// The camera has gone `orbit` radians around the cube.
void draw_scene(const Settings& settings, ConstFlock flock, std::uint32_t boids, float orbit,
                std::span<std::uint8_t> pixels);

}  // namespace boids

#include "animation/scene.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace boids {
namespace {

// The palette is a cube of six levels of each primary, and then these.
constexpr int levels = 6;
constexpr std::uint8_t background = levels * levels * levels;
constexpr std::uint8_t edge_colour = background + 1;

// In units of the cube's half side.
constexpr float camera_distance = 5;
constexpr float camera_tilt = 0.35F;

struct Projected {
  float column, row, depth;
};

class Canvas {
 public:
  Canvas(float orbit, std::span<std::uint8_t> pixels)
      : cos_(std::cos(orbit)),
        sin_(std::sin(orbit)),
        pixels_(pixels),
        depths_(pixels.size(), INFINITY) {
    std::ranges::fill(pixels, background);
  }

  // For a point of the cube [-1, 1]^3, all of which is in view from every side.
  Projected project(Vec3 p) const {
    const float right = cos_ * p.x - sin_ * p.z;
    const float near = sin_ * p.x + cos_ * p.z;
    const float up = std::cos(camera_tilt) * p.y - std::sin(camera_tilt) * near;
    const float depth =
        camera_distance - std::sin(camera_tilt) * p.y - std::cos(camera_tilt) * near;
    const float zoom = 1.38F * picture_side / depth;
    return {0.5F * picture_side + right * zoom, 0.47F * picture_side - up * zoom, depth};
  }

  // A square of `size` pixels, where nothing nearer has been drawn.
  void dot(Projected at, int size, std::uint8_t colour) {
    const auto left = static_cast<int>(at.column);
    const auto top = static_cast<int>(at.row);
    for (int row = std::max(top, 0); row < std::min(top + size, picture_side); ++row) {
      for (int column = std::max(left, 0); column < std::min(left + size, picture_side); ++column) {
        const int pixel = row * picture_side + column;
        if (at.depth >= depths_[pixel]) continue;
        depths_[pixel] = at.depth;
        pixels_[pixel] = colour;
      }
    }
  }

  void line(Projected from, Projected to, std::uint8_t colour) {
    const auto pixels = 1 + static_cast<int>(std::max(std::abs(to.column - from.column),
                                                      std::abs(to.row - from.row)));
    for (int pixel = 0; pixel <= pixels; ++pixel) {
      const float part = static_cast<float>(pixel) / static_cast<float>(pixels);
      dot({std::lerp(from.column, to.column, part), std::lerp(from.row, to.row, part),
           std::lerp(from.depth, to.depth, part)},
          1, colour);
    }
  }

 private:
  float cos_, sin_;
  std::span<std::uint8_t> pixels_;
  std::vector<float> depths_;
};

void draw_edges(Canvas& canvas) {
  for (const float a : {-1.0F, 1.0F}) {
    for (const float b : {-1.0F, 1.0F}) {
      canvas.line(canvas.project({-1, a, b}), canvas.project({1, a, b}), edge_colour);
      canvas.line(canvas.project({a, -1, b}), canvas.project({a, 1, b}), edge_colour);
      canvas.line(canvas.project({a, b, -1}), canvas.project({a, b, 1}), edge_colour);
    }
  }
}

// `heading` is in units of the top speed. Boids dim with distance, but never to black.
std::uint8_t colour_of(Vec3 heading, float depth) {
  const float light = std::clamp(0.85F - 0.22F * (depth - camera_distance), 0.45F, 1.0F);
  const auto level = [&](float component) {
    return static_cast<int>(
        std::lround(std::clamp(0.6F + 0.7F * component, 0.0F, 1.0F) * light * (levels - 1)));
  };
  return static_cast<std::uint8_t>(
      std::max((level(heading.x) * levels + level(heading.y)) * levels + level(heading.z), 1));
}

}  // namespace

Palette scene_palette() {
  Palette palette{};
  const auto channel = [](int level) {
    return static_cast<std::uint8_t>(40 + level % levels * 215 / (levels - 1));
  };
  for (int index = 0; index < background; ++index) {
    palette[index] = {channel(index / levels / levels), channel(index / levels), channel(index)};
  }
  palette[background] = {8, 10, 18};
  palette[edge_colour] = {90, 96, 116};
  return palette;
}

void draw_scene(const Settings& settings, ConstFlock flock, std::uint32_t boids, float orbit,
                std::span<std::uint8_t> pixels) {
  constexpr float tail_length = 0.025F;
  const int head_size = boids <= 30'000 ? 2 : 1;
  Canvas canvas(orbit, pixels);
  draw_edges(canvas);
  for (std::uint32_t id = 0; id < boids; ++id) {
    const auto [position, v] = flock[id];
    const float full_speed = std::max(settings.max_speed, std::hypot(v.x, v.y, v.z));
    const Vec3 heading{v.x / full_speed, v.y / full_speed, v.z / full_speed};
    const Vec3 p{position.x / settings.scene_scale, position.y / settings.scene_scale,
                 position.z / settings.scene_scale};
    const Projected head = canvas.project(p);
    const std::uint8_t colour = colour_of(heading, head.depth);
    canvas.dot(head, head_size, colour);
    canvas.line(head,
                canvas.project({p.x - tail_length * heading.x, p.y - tail_length * heading.y,
                                p.z - tail_length * heading.z}),
                colour);
  }
}

}  // namespace boids

#include "image/picture.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace voronoi {
namespace {

constexpr Rgb dot_colour{0, 0, 0};
constexpr Rgb border_colour{48, 48, 48};

class Dots {
 public:
  Dots(Size size, std::span<const Point> sites) : by_y_(sites.begin(), sites.end()) {
    const double spacing =
        std::sqrt(static_cast<double>(size.pixels()) / static_cast<double>(sites.size() + 1));
    radius_ = static_cast<std::int32_t>(std::min(spacing / 20, 4.0));
    std::sort(by_y_.begin(), by_y_.end(), above);
  }

  void draw(std::int32_t y, std::span<Rgb> row) const {
    auto site = std::lower_bound(by_y_.begin(), by_y_.end(), Point{0, y - radius_}, above);
    for (; site != by_y_.end() && site->y <= y + radius_; ++site) {
      const std::int32_t last =
          std::min(site->x + radius_, static_cast<std::int32_t>(row.size()) - 1);
      for (std::int32_t x = std::max(site->x - radius_, 0); x <= last; ++x) {
        if (squared_distance(*site, {x, y}) <= radius_ * (radius_ + 1)) row[x] = dot_colour;
      }
    }
  }

 private:
  static bool above(Point left, Point right) { return left.y < right.y; }

  std::vector<Point> by_y_;
  std::int32_t radius_;
};

}  // namespace

Rgb colour_of(Label label) {
  // Labels count through the light colours in strides that are coprime to their number, and so
  // visit each once. Later labels take the darker colours, a slab of the colour cube at a time.
  constexpr std::uint32_t dark = 80;
  constexpr std::uint32_t light = 256 - dark;
  std::uint64_t index = label % (1U << 24);
  std::uint32_t low[3] = {dark, dark, dark};
  std::uint32_t span[3] = {light, light, light};
  for (int channel = 0; index >= span[0] * span[1] * span[2]; ++channel) {
    index -= span[0] * span[1] * span[2];
    if (channel > 0) span[channel - 1] = 256;
    low[channel] = 0;
    span[channel] = dark;
  }
  index = (index + 1) * 3'391'147 % (span[0] * span[1] * span[2]);
  const auto next = [&](int channel) {
    const auto value = static_cast<std::uint8_t>(low[channel] + index % span[channel]);
    index /= span[channel];
    return value;
  };
  return {next(0), next(1), next(2)};
}

void write_picture(const std::filesystem::path& path, Size size, std::span<const Point> sites,
                   std::span<const Label> labels, Style style) {
  std::vector<Rgb> palette(sites.size());
  for (Label label = 0; label < palette.size(); ++label) palette[label] = colour_of(label);
  const Dots dots(size, style.dots ? sites : sites.first(0));
  write_png(path, size, [&](std::int32_t y, std::span<Rgb> row) {
    const Label* here = &labels[size.offset({0, y})];
    const Label* above = y > 0 ? here - size.width : here;
    for (std::int32_t x = 0; x < size.width; ++x) {
      const bool border =
          style.borders && (here[x] != above[x] || here[x] != here[std::max(x - 1, 0)]);
      row[x] = border ? border_colour : palette[here[x]];
    }
    dots.draw(y, row);
  });
}

}  // namespace voronoi

#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <gif_lib.h>

#include <memory>

namespace {

struct CloseGif {
  void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
};

// The mean row of a frame's clearly green pixels.
double green_row(const GifFileType& gif, int frame) {
  double rows = 0;
  int count = 0;
  for (int pixel = 0; pixel < gif.SWidth * gif.SHeight; ++pixel) {
    const GifColorType colour = gif.SColorMap->Colors[gif.SavedImages[frame].RasterBits[pixel]];
    if (colour.Green < colour.Red + 40 || colour.Green < colour.Blue + 40) continue;
    const int row = pixel / gif.SWidth;
    rows += row;
    ++count;
  }
  REQUIRE(count > 0);
  return rows / count;
}

}  // namespace

TEST_CASE("a boid that flies along y is green, and rises from frame to frame", "[boids]") {
  Sandbox box;
  box.write("s.csv", "0,0,0,0,1,0\n");
  const Exit exit = box.shell(
      "runner boids cpu --state_file s.csv --steps 400 --trajectory_every 200 --animation 'my "
      "flock.gif'");
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.out, Says("animation_s"));
  const std::unique_ptr<GifFileType, CloseGif> gif(
      DGifOpenFileName(box.path("my flock.gif").c_str(), nullptr));
  REQUIRE(gif != nullptr);
  REQUIRE(DGifSlurp(gif.get()) == GIF_OK);
  REQUIRE(gif->ImageCount == 3);
  CHECK(green_row(*gif, 1) < green_row(*gif, 0) - 50);
  CHECK(green_row(*gif, 2) < green_row(*gif, 1) - 50);
}

TEST_CASE("an animation that cannot be finished leaves the old one alone", "[boids]") {
  Sandbox box;
  box.write("flock.gif", "old");
  const Exit exit = box.shell("ulimit -f 8; runner boids cpu --boids 500 --animation flock.gif");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("cannot write flock.gif: File too large"));
  CHECK(box.read("flock.gif") == "old");
}

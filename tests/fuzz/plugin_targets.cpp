#include "files/classic_length.hpp"
#include "files/expected_scores.hpp"
#include "files/image_reader.hpp"
#include "files/network_file.hpp"
#include "problem/key_file.hpp"
#include "sites/point_file.hpp"
#include "start/start_state.hpp"
#include "target.hpp"

#include <assay/support/text.hpp>

#include <cmath>

namespace {

using Path = std::filesystem::path;

// Options come from the file's length, so that the seeds stay plain examples.
bool option(const Path& path, int bit) {
  return (std::filesystem::file_size(path) >> bit & 1) != 0;
}

void points(const Path& path) {
  using voronoi::Placement;
  std::optional<Placement> given;
  if (option(path, 0)) given = option(path, 2) ? Placement::fit : Placement::pixels;
  const auto [points, placement] =
      voronoi::read_points(path, {option(path, 1) ? "2" : "", ""}, given);
  require(!points.empty());
  const voronoi::Size size{64, 48};
  const voronoi::Placed placed = voronoi::place(points, placement, size);
  for (const auto pixel : placed.pixels)
    require(placement == Placement::pixels || size.holds(pixel));
  for (const auto site : placed.map.sites) require(length(site) < 1.000001);
}

void flock(const Path& path) {
  const boids::HostFlock read = boids::read_flock(path, 100);
  require(read.size() > 0);
  for (std::uint32_t id = 0; id < read.size(); ++id) {
    require(std::abs(read.view().positions[id].x) <= 100);
  }
}

void keys(const Path& path) {
  const int bits = option(path, 0) ? 32 : 64;
  const auto read =
      cuckoo::read_keys(path, {option(path, 1) ? "2" : "", "c", option(path, 2), bits});
  require(!read.empty());
  for (const std::uint64_t key : read) require(bits == 64 || key >> 32 == 0);
}

void network(const Path& path) {
  if (option(path, 0)) {
    const auto read = cnn::read_network<float>(path);
    for (const float weight : read.weights) require(std::isfinite(weight));
  } else if (option(path, 1)) {
    cnn::ImageReader reader(path, 1, 8);
    const std::size_t count = std::min<std::size_t>(reader.count(), 64);
    std::vector<double> images(count * reader.side() * reader.side());
    reader.read<double>(images, 1);
  } else {
    cnn::ExpectedScores expected(path, 0.1);
    expected.compare<double>(std::vector<double>{1, 2, 3, 4}, 2);
    expected.conclude();
  }
}

void netcdf(const Path& path) {
  require(xgrid::classic_length(path) == 0 || assay::read_bytes(path).starts_with("CDF"));
}

}  // namespace

std::map<std::string, Target> plugin_targets() {
  return {{"points", points},   {"flock", flock},   {"keys", keys},
          {"network", network}, {"netcdf", netcdf}, {"grid", grid_target}};
}

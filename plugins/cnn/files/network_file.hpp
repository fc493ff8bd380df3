#pragma once

#include "network.hpp"

#include <filesystem>
#include <vector>

namespace cnn {

template <class Real>
struct NetworkFile {
  Shape shape;  // Its input_side is the smallest that fits.
  std::vector<Real> filters;
  std::vector<Real> weights;
};

// A row for each filter, then one for each output. Throws with the file, line and cause.
template <class Real>
NetworkFile<Real> read_network(const std::filesystem::path& path);

}  // namespace cnn

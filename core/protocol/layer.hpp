// What a workload draws of a case, thinned to what a screen can show.
#pragma once

#include "common/text.hpp"

#include <cstdint>

namespace assay::host {

struct Layer {
  struct Style {
    double low = 0;
    double high = 0;
    std::vector<double> edges;
    std::string file;
    std::string file_settings;
  };

  std::uint32_t kind = 0;  // This and the style are as in the ABI.
  std::string title;
  Style style;
  std::int64_t rows = 0;  // Before thinning. For points, these are the count and the axes.
  std::int64_t columns = 0;
  std::int64_t stride = 1;  // Every so many rows are kept, and of an image as many columns.
  std::vector<std::uint32_t> labels = {};
  std::vector<float> values = {};
  std::vector<std::int8_t> headings = {};  // Directions, 127 long.
};

}  // namespace assay::host

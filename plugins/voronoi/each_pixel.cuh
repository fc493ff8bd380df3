#pragma once

#include "map.hpp"

#include <assay/support/launch.cuh>

namespace voronoi {

template <class LabelOf>
__global__ void label_each_pixel(Size size, Label* labels, LabelOf label_of) {
  const std::size_t offset = assay::thread_index();
  if (offset < size.pixels()) labels[offset] = label_of(size.pixel(offset));
}

// A thread per pixel.
template <class LabelOf>
void launch_for_each_pixel(Size size, Label* labels, LabelOf label_of, cudaStream_t stream) {
  assay::launch_threads(label_each_pixel<LabelOf>, size.pixels(), 256, stream, size, labels,
                        label_of);
}

}  // namespace voronoi

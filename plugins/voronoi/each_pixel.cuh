#pragma once

#include "map.hpp"

#include <assay/support/cuda.hpp>

namespace voronoi {

template <class LabelOf>
__global__ void label_each_pixel(Size size, Label* labels, LabelOf label_of) {
  const std::size_t offset = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (offset < size.pixels()) labels[offset] = label_of(size.pixel(offset));
}

// A thread per pixel.
template <class LabelOf>
void launch_for_each_pixel(Size size, Label* labels, LabelOf label_of, cudaStream_t stream) {
  constexpr unsigned threads = 256;
  const auto blocks = static_cast<unsigned>(size.pixels() / threads + 1);
  label_each_pixel<<<blocks, threads, 0, stream>>>(size, labels, label_of);
  assay::check_cuda(cudaGetLastError(), "launching the search");
}

}  // namespace voronoi

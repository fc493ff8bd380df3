#pragma once

#include "real/tree.hpp"

#include <assay/support/cuda.hpp>

#include <span>

namespace voronoi {

// The same tree as CpuTree's, in device memory. Repeated sites leave spare places at its end.
class CudaTree {
 public:
  CudaTree(std::size_t sites, cudaStream_t stream);

  // Does not wait.
  void build(std::span<const Vector> sites);
  const Tree& view() const { return tree_; }

 private:
  cudaStream_t stream_;
  Tree tree_;
  assay::DeviceBuffer<Keyed> order_;
  assay::DeviceBuffer<std::uint32_t>
      kept_;  // How many sites are distinct, and their places in order_.
  assay::DeviceBuffer<Leaf> leaves_;
  assay::DeviceBuffer<Branch> branches_;
  assay::DeviceBuffer<std::byte> storage_;
};

}  // namespace voronoi

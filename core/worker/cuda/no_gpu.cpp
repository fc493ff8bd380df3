#include "worker/gpu.hpp"

#include <assay/failure.hpp>

namespace assay::host {

std::unique_ptr<Gpu> open_gpu(int /*ordinal*/) {
  throw Skipped("no GPU: this runner was built without CUDA");
}

}  // namespace assay::host

#include "worker/gpu.hpp"
#include "worker/load/module.hpp"

#include <assay/failure.hpp>

namespace assay::host {

std::unique_ptr<Gpu> open_gpu(int /*ordinal*/) {
  throw Skipped("no GPU: this runner was built without CUDA");
}

std::unique_ptr<Module> load_cuda_module(const std::string& /*image*/, void* /*stream*/) {
  throw Error("this runner was built without CUDA");
}

}  // namespace assay::host

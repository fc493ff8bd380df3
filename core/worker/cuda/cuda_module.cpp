// Through the driver, which is loaded by now: linking it would keep the runner from starting
// without one.
#include "worker/load/module.hpp"
#include "worker/profilers.hpp"

#include <assay/failure.hpp>
#include <assay/support/cuda.hpp>

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/ranges.h>

#include <map>
#include <optional>

namespace assay::host {
namespace {

void* find_in_driver(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  void* found = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (found == nullptr)
    throw Error("the driver lacks ", name, ": install one for CUDA 12.4 or later");
  return found;
}

#define ASSAY_DRIVER(name)                                                                \
  [] {                                                                                    \
    static const auto found = reinterpret_cast<decltype(&(name))>(find_in_driver(#name)); \
    return found;                                                                         \
  }()

void check_driver(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  const char* cause = "an unknown error";
  ASSAY_DRIVER(cuGetErrorString)(result, &cause);
  throw Error(action, " failed: ", cause);
}

// Only a failing call tells how many arguments there are, and a sanitizer would report that.
std::vector<std::uint32_t> sizes_of(CUfunction function, std::size_t expected) {
  // Not through its declaration, which headers before CUDA 12.4 lack.
  static const auto describe =
      reinterpret_cast<CUresult (*)(CUfunction, std::size_t, std::size_t*, std::size_t*)>(
          find_in_driver("cuFuncGetParamInfo"));
  const std::size_t most = under_compute_sanitizer() ? expected : SIZE_MAX;
  std::vector<std::uint32_t> sizes;
  for (std::size_t offset = 0, size = 0;
       sizes.size() < most && describe(function, sizes.size(), &offset, &size) == CUDA_SUCCESS;)
    sizes.push_back(size);
  return sizes;
}

class CudaModule final : public Module {
 public:
  CudaModule(const std::string& image, void* stream) : stream_(static_cast<CUstream>(stream)) {
    CUmodule loaded = nullptr;
    check_driver(ASSAY_DRIVER(cuModuleLoadData)(&loaded, image.c_str()), "loading the kernel");
    module_.reset(loaded);
  }

  void* function(const char* name) override { return find(name).handle; }

  void launch(const char* name, const assay_launch& launch) override {
    Function& function = find(name);
    const std::span sizes(launch.sizes, launch.count);
    if (!function.sizes) function.sizes = sizes_of(function.handle, launch.count);
    if (!std::ranges::equal(sizes, *function.sizes)) {
      throw Error(fmt::format("the arguments of '{}' have {} bytes, and those given have {}", name,
                              *function.sizes, sizes));
    }
    const auto [x, y, z] = launch.block;
    if (const double threads = 1.0 * x * y * z; threads > function.most_threads) {
      throw Skipped("a block of '", name, "' can have up to ", function.most_threads,
                    " threads, given its registers and bounds, and not ", threads);
    }
    if (launch.shared_bytes > function.shared_bytes) allow_shared(function, launch.shared_bytes);
    if (launch.grid[0] == 0 || launch.grid[1] == 0 || launch.grid[2] == 0) return;
    check_driver(ASSAY_DRIVER(cuLaunchKernel)(function.handle, launch.grid[0], launch.grid[1],
                                              launch.grid[2], x, y, z, launch.shared_bytes, stream_,
                                              launch.arguments, nullptr),
                 "a kernel launch");
  }

  double dynamic_shared_bytes() const override { return most_shared_bytes_; }

 private:
  struct Function {
    CUfunction handle = nullptr;
    std::optional<std::vector<std::uint32_t>> sizes;
    int most_threads = 0;
    std::uint32_t shared_bytes = 0;  // That it has been allowed.
  };

  Function& find(std::string_view name) {
    if (const auto known = functions_.find(name); known != functions_.end()) return known->second;
    Function made;
    const CUresult result =
        ASSAY_DRIVER(cuModuleGetFunction)(&made.handle, module_.get(), std::string(name).c_str());
    if (result == CUDA_ERROR_NOT_FOUND) refuse_function(std::string(name).c_str());
    check_driver(result, "loading the kernel");
    check_driver(ASSAY_DRIVER(cuFuncGetAttribute)(
                     &made.most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, made.handle),
                 "loading the kernel");
    return functions_[std::string(name)] = made;
  }

  void allow_shared(Function& function, std::uint32_t bytes) {
    const int limit = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (std::cmp_greater(bytes, limit) ||
        ASSAY_DRIVER(cuFuncSetAttribute)(function.handle,
                                         CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                         static_cast<int>(bytes)) != CUDA_SUCCESS) {
      throw Skipped("a block can have ", limit, " bytes of shared memory in all, and asks for ",
                    bytes, " beyond what it declares");
    }
    function.shared_bytes = bytes;
    most_shared_bytes_ = std::max(most_shared_bytes_, bytes);
  }

  CUstream stream_;
  std::unique_ptr<CUmod_st, void (*)(CUmodule)> module_{nullptr, [](CUmodule loaded) {
                                                          ASSAY_DRIVER(cuModuleUnload)(loaded);
                                                        }};
  std::map<std::string, Function, std::less<>> functions_;
  std::uint32_t most_shared_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Module> load_cuda_module(const std::string& image, void* stream) {
  return std::make_unique<CudaModule>(image, stream);
}

}  // namespace assay::host

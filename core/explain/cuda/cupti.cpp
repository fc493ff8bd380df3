#include "explain/cuda/cupti.hpp"

#include "common/system.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

namespace assay::host {
namespace {

void* open_cupti() {
  const std::string name = fmt::format("libcupti.so.{}", CUDART_VERSION / 1000);
  void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);  // PyTorch brings its own.
  const fs::path toolkit = cuda_toolkit_folder();
  for (const fs::path& folder :
       {toolkit / "lib64", toolkit / "lib", toolkit / "extras/CUPTI/lib64", fs::path()})
    if (library == nullptr) library = dlopen((folder / name).c_str(), RTLD_LAZY);
  if (library == nullptr)
    fail<Unavailable>("{} was not found: set CUDA_HOME, or LD_LIBRARY_PATH", name);
  return library;
}

}  // namespace

void* find_in_cupti(const char* function) {
  static void* const library = open_cupti();
  void* found = dlsym(library, function);
  if (found == nullptr) fail<Unavailable>("it takes a newer CUPTI, which has {}", function);
  return found;
}

void check_cupti(CUptiResult result, const char* function) {
  if (result == CUPTI_SUCCESS) return;
  if (result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) {
    throw Unavailable(
        "run as root, or load the driver with NVreg_RestrictProfilingToAdminUsers=0; a container "
        "needs --cap-add SYS_ADMIN");
  }
  if (result == CUPTI_ERROR_HARDWARE_BUSY)
    throw Unavailable("another profiler has the card; `dcgmi profile --pause` stops DCGM's");
  const char* name = "an unknown error";
  ASSAY_CUPTI_FUNCTION(cuptiGetResultString)(result, &name);
  fail<Unavailable>(
      "{} gave {}; it takes a card, a driver and a container that Nsight Compute works with",
      function, name);
}

void require_no_other_profiler(const Subject& subject) {
  if (subject.is_under_a_profiler())
    throw Unavailable("run without another profiler, a sanitizer or CUDA_LAUNCH_BLOCKING");
}

}  // namespace assay::host

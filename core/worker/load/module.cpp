#include "worker/load/module.hpp"

#include "common/system.hpp"

#include <assay/failure.hpp>

#include <dlfcn.h>

namespace assay::host {
namespace {

class CpuModule final : public Module {
 public:
  explicit CpuModule(const fs::path& file) {
    const Names before = loaded_libraries();
    library_.reset(dlopen(file.c_str(), RTLD_NOW));
    if (!library_) throw Error("the compiled kernel cannot be loaded: ", dlerror());
    // What it has brought along must stay: OpenMP's threads outlive it.
    for (const std::string& path : loaded_libraries())
      if (path != file && !contains(before, path))
        dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
  }

  void* function(const char* name) override {
    void* found = dlsym(library_.get(), name);
    if (found == nullptr) refuse_function(name);
    return found;
  }

  void launch(const char* /*name*/, const assay_launch& /*launch*/) override {
    throw Error("only a CUDA variant can launch a kernel; call Case::function");
  }

 private:
  std::unique_ptr<void, void (*)(void*)> library_{nullptr, [](void* open) { dlclose(open); }};
};

}  // namespace

std::unique_ptr<Module> load_cpu_module(const fs::path& library) {
  return std::make_unique<CpuModule>(library);
}

void refuse_function(const char* name) {
  throw Error("the kernel's source has no function '", name, "' that is declared extern \"C\"");
}

}  // namespace assay::host

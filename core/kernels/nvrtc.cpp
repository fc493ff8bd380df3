// So that this builds without CUDA, the few declarations needed are repeated here.
#include "kernels/nvrtc.hpp"

#include "common/errors.hpp"
#include "common/system.hpp"

#include <dlfcn.h>

#include <memory>

namespace assay::host {
namespace {

void* open_nvrtc() {
  const fs::path toolkit = cuda_toolkit_folder();
  for (const fs::path& folder : {toolkit / "lib64", toolkit / "lib", fs::path()})
    for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12"})
      if (void* library = dlopen((folder / name).c_str(), RTLD_LAZY)) return library;
  fail("compiling a CUDA kernel needs libnvrtc.so.13 or .12: set CUDA_HOME, or LD_LIBRARY_PATH");
}

void* nvrtc_function(const char* name) {
  static void* const library = open_nvrtc();
  void* function = dlsym(library, name);
  if (function == nullptr) fail("NVRTC lacks {}", name);
  return function;
}

// Returns whether it succeeded.
template <class... Arguments>
bool call_nvrtc(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(nvrtc_function(name))(arguments...) == 0;
}

std::string fetch(void* program, const std::string& getter) {
  std::size_t size = 0;
  call_nvrtc((getter + "Size").c_str(), program, &size);
  std::string bytes(size, '\0');
  if (size > 0) call_nvrtc(getter.c_str(), program, bytes.data());
  return bytes;
}

}  // namespace

fs::path nvrtc_path() {
  Dl_info found{};
  dladdr(nvrtc_function("nvrtcVersion"), &found);
  return found.dli_fname;
}

Cubin compile_cubin(const std::string& text, Names flags) {
  flags.emplace_back("--ptxas-options=-v");
  std::pair version{0, 0};
  call_nvrtc("nvrtcVersion", &version.first, &version.second);
  // Its own cache would open the GPU, and leave out the log.
  if (version >= std::pair{12, 9}) flags.emplace_back("--no-cache");
  const fs::path toolkit = cuda_toolkit_folder();
  for (const char* folder :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"})
    for (const char* part : {"", "cccl"})
      flags.push_back("-I" + (toolkit / folder / part).string());
  void* program = nullptr;
  if (!call_nvrtc("nvrtcCreateProgram", &program, text.c_str(), +"constants", 0, nullptr, nullptr))
    fail("NVRTC could not start");
  const bool is_made = call_nvrtc("nvrtcCompileProgram", program, static_cast<int>(flags.size()),
                                  pointers_to(flags).data());
  Cubin cubin{is_made ? fetch(program, "nvrtcGetCUBIN") : "",
              valid_utf8(fetch(program, "nvrtcGetProgramLog"))};
  call_nvrtc("nvrtcDestroyProgram", &program);
  return cubin;
}

}  // namespace assay::host

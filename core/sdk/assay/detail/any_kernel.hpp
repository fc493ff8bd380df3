// Leaves the address of a kernel of this plugin where its C++ files can find it, so that they can
// ask CUDA which code the GPU runs. assay_add_plugin includes this in every CUDA file.
#pragma once

namespace assay::detail {

// Each plugin has its own CUDA runtime, which knows only that plugin's kernels.
__attribute__((visibility("hidden"))) inline const void* any_kernel = nullptr;

#ifdef __CUDACC__
static __global__ void empty_kernel() {}

static const struct KernelAnnouncer {
  KernelAnnouncer() { any_kernel = reinterpret_cast<const void*>(empty_kernel); }
} kernel_announcer;
#endif

}  // namespace assay::detail

// For --require-gpu.
#pragma once

#include "common/errors.hpp"
#include "schedule/worker_client.hpp"

namespace assay::host {

// Throws, with the reason, unless the plugin has CUDA variants and this GPU can be used.
inline void require_gpu(const PluginInfo& plugin, int device) {
  WorkerClient({.gpu = device}).require_gpu();
  if (std::ranges::none_of(plugin.variants, &VariantInfo::on_gpu))
    fail("--require-gpu: {} has no CUDA variants here (building them needs nvcc)", plugin.name);
}

// Throws if this message is that of a case which was skipped for want of a GPU.
inline void refuse_lost_gpu(const std::string& message) {
  if (message.starts_with(no_gpu_message)) fail("--require-gpu: {}", message);
}

}  // namespace assay::host

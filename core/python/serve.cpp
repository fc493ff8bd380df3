// The worker as a library, for a Python interpreter to load. Embedding would need a libpython,
// which many interpreters lack. The other half is the package's assay.worker.
#include "worker/serve.hpp"

#include <cstdio>

extern "C" __attribute__((visibility("default"))) int assay_serve(
    int gpu_ordinal, int progress_file, assay::host::LoadScript load_script) {
  try {
    return assay::host::serve_requests(gpu_ordinal, progress_file, load_script);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "runner: %s\n", error.what());
    return 1;
  }
}

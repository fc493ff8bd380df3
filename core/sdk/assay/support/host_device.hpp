#pragma once

// Marks logic that kernels share with CPU code, and that tests can therefore run without a GPU.
#ifdef __CUDACC__
#define ASSAY_HOST_DEVICE __host__ __device__
#else
#define ASSAY_HOST_DEVICE
#endif

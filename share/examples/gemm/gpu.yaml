name: gemm_gpu
description: A tiled matrix product, tuned, against cuBLAS
plugin: gemm.cu
variants: [cuda.tiled]
baseline: cuda.cublas
params: {n: 2048}
tune:
  over: {bm: [32, 64, 128], bn: [32, 64, 128], bk: [8, 16, 32], tm: [2, 4, 8], tn: [2, 4, 8]}
  where: ["64 <= bm * bn / (tm * tn) and bm * bn / (tm * tn) <= 1024"]
  evaluations: 50

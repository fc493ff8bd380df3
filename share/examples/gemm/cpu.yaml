name: gemm_cpu
description: A blocked matrix product on one core, tuned, against plain loops
plugin: gemm.cu
variants: [cpu.blocked]
baseline: cpu.loops
params: {n: 384}
tune:
  over: {bn: [32, 64, 128, 384], bk: [16, 64, 128, 384], tm: [1, 2, 3, 4, 6, 8], tn: [8, 16, 32, 64]}
  where: ["bn % tn == 0"]
  evaluations: 40
measure: {budget: 300ms}

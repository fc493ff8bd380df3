description: The weights of C3072 to 11520x5760 on one GPU. Needs about 10 GiB there and on the host
plugin: xgrid
variants: [cpu, cuda]
baseline: cpu
params: {operation: generate, cube: 3072, nlon: 11520, nlat: 5760}
measure: {min_samples: 3, budget: 1s, timeout: 30min}
quick:
  params: {cube: 12, nlon: 45, nlat: 22}
  measure: {budget: 20ms}

description: Generating the weights of C384 to 1440x720, against applying stored ones to more and more slices
plugin: xgrid
variants: [cpu, cuda]
params: {cube: 384, nlon: 1440, nlat: 720}
cases:
  - {operation: generate}
  - {operation: apply, slices: 1}
  - {operation: apply, slices: 4}
  - {operation: apply, slices: 16}
  - {operation: apply, slices: 64}
  - {operation: both, slices: 64}
measure: {min_samples: 3, budget: 1s}
plot: {x: slices, y: median_s, series: [variant, operation]}
quick:
  params: {cube: 4, nlon: 12, nlat: 6}
  measure: {budget: 20ms}

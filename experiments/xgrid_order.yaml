description: What order 2 costs, and what it gains on a smooth field, from coarse cubes to 0.25 degrees
plugin: xgrid
variants: [cpu, cuda]
params: {operation: both, nlon: 1440, nlat: 720}
sweep:
  cube: [48, 96, 192, 384]
  interp_method: [conserve_order1, conserve_order2, conserve_order2_monotonic]
measure: {min_samples: 3, budget: 1s}
plot:
  - {x: cube, y: median_s, series: [variant, interp_method]}
  - {x: cube, y: field_error, series: [interp_method]}
quick:
  params: {nlon: 36, nlat: 18}
  sweep: {cube: [4, 8]}
  measure: {budget: 20ms}

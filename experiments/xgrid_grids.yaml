description: The weights of C384 with each kind of edges and target, and applying those of C768 to a coarse grid
plugin: xgrid
variants: [cpu, cuda]
cases:
  - {operation: generate, cube: 384, nlon: 1440, nlat: 720, edges: straight}
  - {operation: generate, cube: 384, nlon: 1440, nlat: 720, edges: mixed}
  - {operation: generate, cube: 384, nlon: 1440, nlat: 720, edges: great_circles}
  - {operation: generate, cube: 384, output_cube: 400, edges: straight}
  - {operation: generate, cube: 384, output_cube: 400, edges: great_circles}
  - {operation: apply, cube: 384, nlon: 1440, nlat: 720}
  - {operation: apply, cube: 768, nlon: 36, nlat: 18}
measure: {min_samples: 5, budget: 1s, cache: warm}
quick:
  cases:
    - {operation: generate, cube: 6, nlon: 24, nlat: 12, edges: mixed}
    - {operation: generate, cube: 6, output_cube: 7}
    - {operation: apply, cube: 24, nlon: 3, nlat: 2}
  measure: {budget: 20ms}

description: The GPU solvers on large maps
plugin: voronoi
variants: ["cuda.*"]
baseline: cuda.grid
sweep:
  width: [4096, 16384]
  sites: [1e2, 1e4, 1e6]
exclude:  # Brute force would take seconds to minutes a run.
  - {variant: cuda.brute, sites: 1e6}
  - {variant: cuda.brute, sites: 1e4, width: 16384}
measure: {min_samples: 20, budget: 1s, cache: warm}
plot: {x: sites, y: median_s, series: [variant, width]}
quick:
  sweep: {width: [256, 1024], sites: [1e1, 1e2, 1e4]}
  measure: {budget: 50ms}

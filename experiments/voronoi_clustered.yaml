description: Clustered against uniform sites
plugin: voronoi
variants: [cpu.tiles, cuda.grid, cuda.tiles]
baseline: cpu.tiles
sweep:
  width: [4096, 16384]
  sites: [1e2, 1e4, 1e6]
  distribution: [uniform, clustered]
exclude: [{variant: cuda.grid, width: 16384}]  # Seconds a run on clustered sites.
measure: {budget: 500ms, cache: warm}
plot: {x: sites, y: median_s, series: [variant, distribution, width]}
quick:
  sweep: {width: [128, 512], sites: [1e1, 1e2, 1e4]}
  measure: {budget: 50ms}

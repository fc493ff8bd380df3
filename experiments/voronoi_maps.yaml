description: Small maps of even and clustered sites, saved for the report to draw
plugin: voronoi
variants: [cpu.grid, cpu, cuda]
baseline: cpu.grid
params: {sites: 200}
sweep:
  distribution: [uniform, clustered]
  width: [128, 256, 512]
measure: {budget: 200ms}
save: [labels]
plot: {x: width, y: median_s, series: [variant, distribution]}
quick:
  params: {sites: 12}
  sweep: {width: [16, 32, 64]}
  measure: {min_samples: 8, max_samples: 8}

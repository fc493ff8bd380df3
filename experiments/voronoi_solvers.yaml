description: Every solver against map size and site count
plugin: voronoi
baseline: cpu.brute
sweep:
  sites: [16, 256, 4096]
  width: {from: 128, to: 2048, times: 2}
exclude: [{variant: cpu.brute, sites: 4096, width: [1024, 2048]}]  # Minutes each.
measure: {budget: 1s}
plot: {x: width, y: median_s, series: [variant, sites]}
quick:
  sweep:
    sites: [4, 16, 64]
    width: {from: 16, to: 256, times: 2}
  measure: {budget: 50ms}

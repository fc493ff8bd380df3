description: The number of sites below which binning costs more than it saves
plugin: voronoi
variants: ["*.brute", "*.grid"]
baseline: cpu.brute
params: {width: 1024}
sweep:
  sites: {from: 1, to: 1024, times: 2}
measure: {budget: 500ms}
plot: {x: sites, y: median_s, series: variant}
quick:
  params: {width: 96}
  measure: {budget: 50ms}

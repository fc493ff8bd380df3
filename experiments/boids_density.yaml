description: Ever more boids at the density of 100,000 in the default cube
plugin: boids
variants: [cpu, cuda.coherent, cuda]
baseline: cuda.coherent
params: {cells: 27}
cases:  # scene_scale is 100 times the cube root of boids / 100,000.
  - {boids: 1e4, scene_scale: 46.4}
  - {boids: 1e5, scene_scale: 100}
  - {boids: 1e6, scene_scale: 215.4}
  - {boids: 4e6, scene_scale: 342}
  - {boids: 16e6, scene_scale: 543}
exclude: [{variant: cpu.rows, boids: 16e6}]
measure: {budget: 1s, cache: warm}
plot: {x: boids, y: items_per_s, series: [variant]}
quick:
  params: {steps: 3}
  cases: [{boids: 1e3, scene_scale: 21.5}, {boids: 1e4, scene_scale: 46.4}]
  measure: {budget: 20ms}

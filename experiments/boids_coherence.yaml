description: Reading boids through sorted indices against reordering them, before and after flocks form
plugin: boids
variants: [cuda.scattered, cuda.coherent]
baseline: cuda.scattered
params: {cells: 27}
sweep:
  warmup_steps: [0, 200]
  boids: [5e3, 1e5, 1e6]
measure: {budget: 1s, cache: warm}
plot: {x: boids, y: step_s, series: [variant, warmup_steps]}
quick:
  params: {steps: 3}
  sweep: {warmup_steps: [0, 10], boids: [1e3, 1e4]}
  measure: {budget: 20ms}

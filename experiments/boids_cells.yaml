description: Searching 8 wide cells against 27 narrow ones
plugin: boids
variants: [cuda.scattered, cuda.coherent]
sweep:
  boids: [5e3, 1e5, 1e6, 5e6]
  cells: [8, 27]
measure: {budget: 1s, cache: warm}
plot: {x: boids, y: step_s, series: [variant, cells]}
quick:
  params: {steps: 3}
  sweep: {boids: [1e3, 1e4]}
  measure: {budget: 20ms}

description: The classic GPU solvers against threads per block
plugin: boids
variants: [cuda.naive, cuda.scattered, cuda.coherent]
params: {boids: 5e4}
sweep:
  block_size: {from: 4, to: 1024, times: 2}
measure: {budget: 1s, cache: warm}
plot: {x: block_size, y: steps_per_s, series: [variant]}
quick:
  params: {boids: 1000, steps: 3}
  measure: {budget: 20ms}

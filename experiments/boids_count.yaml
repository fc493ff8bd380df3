description: Steps per second against the number of boids, for every solver, in the default cube
plugin: boids
baseline: cuda.coherent
params: {cells: 27}
sweep:
  boids: [5e3, 2e4, 1e5, 1e6, 5e6]
exclude:  # These would take minutes to hours.
  - {variant: cpu.naive, boids: [2e4, 1e5, 1e6, 5e6]}
  - {variant: cuda.naive, boids: [1e6, 5e6]}
  - {variant: cpu.rows, boids: 5e6}
measure: {budget: 1s, cache: warm}
plot: {x: boids, y: steps_per_s, series: [variant]}
quick:
  params: {steps: 3, scene_scale: 20}
  sweep: {boids: [100, 1000]}
  measure: {budget: 20ms}

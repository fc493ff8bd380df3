description: The GPU solvers on small, dense and vast flocks
plugin: boids
variants: "cuda.*"
baseline: cuda.coherent
params: {cells: 27}
cases:
  - {boids: 5e3, scene_scale: 100}
  - {boids: 1e5, scene_scale: 100}
  - {boids: 1e6, scene_scale: 100}
  - {boids: 5e6, scene_scale: 100}
  - {boids: 16e6, scene_scale: 543}  # As dense as the second.
exclude: [{variant: cuda.naive, boids: [1e6, 5e6, 16e6]}]  # Minutes to days.
measure: {budget: 500ms, cache: warm}
plot: {x: boids, y: step_s, series: [variant]}
quick:
  params: {steps: 3}
  cases: [{boids: 1e3, scene_scale: 40}, {boids: 1e4, scene_scale: 25}]
  measure: {budget: 20ms}

description: The tuned solvers on flocks that do not fill their cube evenly
plugin: boids
variants: [cpu.rows, cuda.rows]
cases:
  - {boids: 100000, flock_size: 100, scene_scale: 101}
  - {boids: 100000, flock_size: 100, scene_scale: 10000}
  - {boids: 100000, flock_size: 100, scene_scale: 10000, strays: 1}
  - {boids: 100000, flock_size: 80, scene_scale: 10000, flocks: 2}
  - {boids: 100000, flock_size: 570, scene_scale: 10000, flock_shape: sheet}
  - {boids: 1000000, flock_size: 100, scene_scale: 10000}
  - {boids: 15000, flock_size: 3, flock_shape: ball}
  - {boids: 200000, flock_size: 2, flock_shape: ball, flocks: 200}
measure: {min_samples: 3, budget: 200ms, cache: warm}
plot: {x: case, y: step_s, series: [variant]}
quick:
  cases:
    - {boids: 2000, flock_size: 30, scene_scale: 10000, flocks: 2, strays: 1, steps: 3}
    - {boids: 1000, flock_size: 3, flock_shape: ball, steps: 3}
  measure: {budget: 20ms}

description: Flocks forming, with the trajectory saved for the report to play
plugin: boids
variants: [cpu, cuda]
params: {boids: 2000, steps: 960, scene_scale: 40, trajectory_every: 8}
measure: {budget: 1s}
save: [trajectory]
quick:
  params: {boids: 200, steps: 24, scene_scale: 15, trajectory_every: 2}
  measure: {budget: 20ms}

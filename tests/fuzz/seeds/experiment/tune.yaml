plugin: demo
tune:
  over: {keys: {from: 1, to: 64, times: 2}, hash: [x, linear]}
  where: ["keys > 1"]
  evaluations: 20
  time: 5min
  strategy: random
  maximize: mean_s
  write: [best.h, best.json]
quick: {tune: {over: {keys: [1, 2]}}, params: {hash: x}}

description: Insertion time against the bound on eviction chains, at ratio 1.4
plugin: cuckoo
variants: [cpu.serial, cuda.atomic]  # The bucketed variants have no such bound to choose.
baseline: cpu.serial
params: {operation: insert, keys: 2^24, ratio: 1.4, bound_rule: factor}
sweep:
  hashes: [3, 4]
  bound_factor: {from: 1, to: 10, step: 1}
measure: {budget: 1s}
plot:
  - {x: bound_factor, y: median_s, series: [variant, hashes]}
  - {x: bound_factor, y: rebuilds, series: [variant, hashes]}
quick:
  params: {keys: 2^16}
  measure: {budget: 100ms}

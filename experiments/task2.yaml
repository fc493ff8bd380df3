description: Lookup time against the share of hits, with 2^24 keys in 2^25 slots
plugin: cuckoo
variants: [cpu.serial, cpu.bucketed, cuda.atomic, cuda.bucketed]
baseline: cpu.serial
# This puts two functions exactly on their threshold, which the default hash seldom reaches.
params: {operation: lookup, keys: 2^24, slots: 2^25, hash: xxh32, bound_rule: auto}
sweep:
  hashes: [2, 3, 4]
  hit_percent: {from: 100, to: 0, step: -10}
measure: {budget: 1s}
plot: {x: hit_percent, y: items_per_s, series: [variant, hashes]}
quick:
  params: {keys: 2^17, slots: 2^18}
  measure: {budget: 50ms}

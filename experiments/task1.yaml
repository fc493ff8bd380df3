description: Insertion time against the number of keys, in a table of 2^25 slots
plugin: cuckoo
variants: [cpu.serial, cpu.bucketed, cuda.atomic, cuda.bucketed]
baseline: cpu.serial
# The last size puts two functions exactly on their threshold, which the default hash seldom reaches.
params: {operation: insert, slots: 2^25, hash: xxh32, bound_rule: auto}
sweep:
  hashes: [2, 3, 4]
  keys: {from: 2^10, to: 2^24, times: 2}
measure: {budget: 1s}
plot: {x: keys, y: items_per_s, series: [variant, hashes]}
quick:
  params: {slots: 2^19}
  sweep:
    keys: {from: 2^4, to: 2^18, times: 2}
  measure: {budget: 50ms}

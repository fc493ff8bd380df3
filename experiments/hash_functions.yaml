description: The cost and quality of three hash functions, on random and on sequential keys
plugin: cuckoo
variants: [cpu.serial, cuda.atomic]  # The bucketed variants have a hash of their own.
baseline: cpu.serial
params: {keys: 2^22, hashes: 3, ratio: 1.25, bound_rule: auto}
sweep:
  operation: [insert, lookup]
  distribution: [random, sequential]
  hash: [xxhash, xxh32, linear]
measure: {budget: 1s}
plot:
  - {x: hash, y: items_per_s, series: [variant, operation, distribution]}
  - {x: hash, y: longest_chain, series: [variant, distribution]}
quick:
  params: {keys: 2^16}
  measure: {budget: 100ms}

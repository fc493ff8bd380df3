description: Insertion time against table size
plugin: cuckoo
variants: [cpu.serial, cpu.bucketed, cuda.atomic, cuda.bucketed]
baseline: cpu.serial
# The automatic bound lets every feasible row finish. No placement exists for three functions up
# to ratio 1.05, or for four up to 1.02: the classic variants are `infeasible` there.
params: {operation: insert, keys: 2^24, bound_rule: auto}
sweep:
  hashes: [3, 4]
  ratio: [1.01, 1.02, 1.05, {from: 1.1, to: 2.0, step: 0.1}]
measure: {budget: 1s}
plot: {x: ratio, y: median_s, series: [variant, hashes]}
quick:
  params: {keys: 2^16}
  measure: {budget: 100ms}

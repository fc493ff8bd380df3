description: The GPU tables with 2^27 keys, far more than L2 holds
plugin: cuckoo
variants: "cuda.*"
baseline: cuda.atomic
params: {keys: 2^27, bound_rule: auto}
cases:
  - {operation: insert}
  - {operation: lookup, hit_percent: 100}
  - {operation: lookup, hit_percent: 0}
  - {operation: insert, values: true}
  - {operation: lookup, hit_percent: 100, values: true}
  - {operation: lookup, hit_percent: 0, values: true}
sweep:
  ratio: [2, 1.1111, 1.0101]  # Loads 0.5, 0.9 and 0.99.
exclude:
  - {variant: cuda.sorted, ratio: [1.1111, 1.0101]}  # It has no load.
  - {values: true, variant: [cuda.atomic, cuda.sorted]}  # They are sets.
  - {variant: cuda.editor, operation: lookup}  # It would be the same lookup.
  - {values: true, ratio: [2, 1.0101]}
measure: {budget: 200ms, cache: warm}
plot: {x: ratio, y: items_per_s, series: [variant, operation, hit_percent, values]}
quick:
  params: {keys: 2^16}

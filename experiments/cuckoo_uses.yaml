description: The bucketed tables on awkward keys, wider entries, and a table that already holds keys
plugin: cuckoo
variants: [cpu.bucketed, cuda.bucketed]
params: {keys: 2^24, ratio: 1.25}
cases:
  - {}
  - {distribution: sequential}
  - {distribution: strided}
  - {repeats: 1e6}
  - {values: true}
  - {key_bits: 64}
  - {key_bits: 64, values: true}
  - {preload_percent: 50}
  - {preload_percent: 99}
sweep:
  operation: [insert, lookup, erase]
exclude: [{preload_percent: [50, 99], operation: [lookup, erase]}]
measure: {budget: 200ms}
plot: {x: case, y: items_per_s, series: [variant, operation]}
quick:
  params: {keys: 2^12}
  cases: [{repeats: 1e4}, {key_bits: 64, values: true, preload_percent: 50}]

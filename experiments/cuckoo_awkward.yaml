description: The GPU table on small batches, small tables, wide entries and little scratch memory
plugin: cuckoo
variants: [cuda.bucketed, cuda.editor]
cases:
  - {keys: 2^25, ratio: 1.25}
  - {keys: 2^25, ratio: 1.25, preload_percent: 99}
  - {keys: 2^25, ratio: 1.05, preload_percent: 99}
  - {keys: 2^25, ratio: 1.25, scratch_limit: 2^26}
  - {keys: 2^25, ratio: 1.25, scratch_limit: 2^24}
  - {keys: 2^25, ratio: 1.25, operation: erase}
  - {keys: 2^10, ratio: 1.25}
  - {keys: 2^16, ratio: 1.25}
  - {keys: 2^20, ratio: 1.25}
  - {keys: 2^25, ratio: 1.25, key_bits: 64, values: true}
  - {keys: 2^25, ratio: 1.25, key_bits: 64, values: true, operation: lookup}
exclude: [{variant: cuda.editor, operation: lookup}]  # It would be the same lookup.
measure: {budget: 100ms, cache: warm}
plot: {x: case, y: median_s, series: [variant]}
quick:
  cases:
    - {keys: 2^16, ratio: 1.25, preload_percent: 99}
    - {keys: 2^18, ratio: 1.25, scratch_limit: 2^20}

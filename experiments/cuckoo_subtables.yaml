description: Task 3 as published for a V100, where each hash function has ratio times the keys to itself
plugin: cuckoo
variants: cuda.atomic
params: {operation: insert, keys: 2^24}
cases:  # Here `ratio` counts all slots: the published ratio times the functions.
  - {hashes: 3, ratio: 3.03}
  - {hashes: 3, ratio: 4.2}
  - {hashes: 3, ratio: 5.4}
  - {hashes: 4, ratio: 4.04}
  - {hashes: 4, ratio: 5.6}
  - {hashes: 4, ratio: 7.2}
sweep:
  layout: [separate, shared]
measure: {budget: 200ms}
plot: {x: load, y: median_s, series: [hashes, layout]}
quick:
  params: {keys: 2^16}

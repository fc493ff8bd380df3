description: The bucketed table beside the other libraries that the build found, on one thread
plugin: cuckoo
variants: "cpu.*"
exclude: [{variant: cpu.serial}]
params: {keys: 2^24, ratio: 2, threads: 1}
cases:
  - {operation: insert}
  - {operation: lookup, hit_percent: 100}
  - {operation: lookup, hit_percent: 0}
  - {operation: erase}
plot: {x: variant, y: items_per_s, series: [operation, hit_percent]}
quick:
  params: {keys: 2^14}
  measure: {budget: 50ms}

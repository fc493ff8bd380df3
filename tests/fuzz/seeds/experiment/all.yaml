name: all
plugin: demo
variants: [cpu, "cuda.*"]
baseline: cpu.a
seed: [1, 2]
params: &fixed {keys: 2^4, loud: yes, names: [a, b], image: "{case}-{hash}.png"}
sweep:
  ratio: [1.5, {from: 1.1, to: 1.3, step: 0.1}, {from: 1, to: 8, times: 2}]
cases: [{hash: x}, {hash: 'linear'}]
exclude: [{variant: cpu.b, seed: 2}]
measure: {min_samples: 6, max_samples: 1e2, precision: 1%, budget: 2ms, timeout: 1min, cache: warm,
  probes: [kernels, energy], counters: [r01c2, "page-faults,lts__t_sectors.sum"]}
save: table
plot: {x: ratio, y: median_s, series: [variant], title: t}
quick: {params: {<<: *fixed, slots: 0x1_0}}

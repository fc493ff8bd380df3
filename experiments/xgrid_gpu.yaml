description: Order-1 weights on the GPU, up to C3072. Needs about 10 GiB there and on the host
plugin: xgrid
variants: "cuda.*"
baseline: cuda.upbound
params: {operation: generate}
cases:
  - {cube: 192, nlon: 720, nlat: 360}
  - {cube: 384, nlon: 1440, nlat: 720}
  - {cube: 3072, nlon: 11520, nlat: 5760}
exclude: [{variant: cuda.upbound, cube: 3072}]  # Hours a run.
measure: {budget: 500ms, cache: warm, timeout: 30min}
plot: {x: overlaps, y: median_s, series: [variant]}
quick:
  cases: [{cube: 6, nlon: 24, nlat: 12}, {cube: 12, nlon: 36, nlat: 18}]
  measure: {budget: 20ms}

description: Time to generate order-1 weights, from C24 to C768, each to a lat-lon grid as fine
plugin: xgrid
baseline: cpu.indexed
params: {operation: generate}
cases:
  - {cube: 24, nlon: 90, nlat: 45}
  - {cube: 48, nlon: 180, nlat: 90}
  - {cube: 96, nlon: 360, nlat: 180}
  - {cube: 192, nlon: 720, nlat: 360}
  - {cube: 384, nlon: 1440, nlat: 720}
  - {cube: 768, nlon: 2880, nlat: 1440}
exclude:  # All pairs take sixteen times as long at each step.
  - {variant: cpu.serial, cube: [192, 384, 768]}
  - {variant: cuda.upbound, cube: 768}
measure: {min_samples: 3, budget: 1s}
plot: {x: overlaps, y: median_s, series: [variant]}
quick:
  cases: [{cube: 6, nlon: 24, nlat: 12}, {cube: 12, nlon: 36, nlat: 18}]
  measure: {budget: 20ms}

description: The GPU variants on a large batch and on the lab's, without and with the copies
plugin: cnn
variants: "cuda.*"
baseline: cuda.layers
cases:
  - {images: 16384, precision: float64}
  - {images: 16384, precision: float32}
  - {images: 250, precision: float64}
  - {images: 250, precision: float64, data_on: host}
measure: {min_samples: 10, budget: 500ms, cache: warm}
plot: {x: images, y: median_s, series: [variant, precision, data_on]}
quick:
  cases: [{images: 16, precision: float32}, {images: 4, data_on: host}]
  measure: {budget: 20ms}

description: float64 against float32
plugin: cnn
variants: [cpu, cuda]
sweep:
  images: [250, 16384]
  precision: [float64, float32]
measure: {budget: 500ms, cache: warm}
plot: {x: images, y: items_per_s, series: [variant, precision]}
quick:
  sweep: {images: [4, 16]}
  measure: {budget: 20ms}

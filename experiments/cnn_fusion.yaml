description: Three kernels for every image against one for the batch
plugin: cnn
variants: [cuda.layers, cuda.fused]
baseline: cuda.layers
sweep:
  data_on: [device, host]
  images: [1, 16, 250, 4096]
measure: {budget: 500ms}
plot: {x: images, y: median_s, series: [variant, data_on]}
quick:
  sweep: {images: [1, 16]}
  measure: {budget: 20ms}

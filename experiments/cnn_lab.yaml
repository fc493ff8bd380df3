description: CPU against CUDA for the lab's 250 images, with the copies to and from the GPU
plugin: cnn
baseline: cpu.serial
params: {images: 250, data_on: host}
measure: {budget: 1s}
plot: {x: variant, y: median_s}
quick:
  params: {images: 10}
  measure: {budget: 20ms}

description: Images per second against the size of the batch
plugin: cnn
variants: [cpu, cuda]
baseline: cpu.fused
sweep:
  images: {from: 1, to: 65536, times: 4}
measure: {budget: 500ms}
plot: {x: images, y: items_per_s, series: [variant]}
quick:
  sweep: {images: [1, 4, 16]}
  measure: {budget: 20ms}

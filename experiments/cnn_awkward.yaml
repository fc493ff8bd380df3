description: The fused GPU variant on shapes other than the lab's
plugin: cnn
variants: cuda.fused
cases:
  - {images: 4096, input_side: 100, filter_side: 5, filters: 10}  # The lab's.
  - {images: 4096, input_side: 100, filter_side: 5, filters: 12}
  - {images: 4096, input_side: 96, filter_side: 4, filters: 8}
  - {images: 4096, input_side: 100, filter_side: 5, filters: 10, outputs: 100}
  - {images: 1024, input_side: 224, filter_side: 16, filters: 64}
  - {images: 60000, input_side: 28, filter_side: 4, filters: 16, precision: float32}
  - {images: 1024, input_side: 224, filter_side: 16, filters: 64, precision: float32}
  - {images: 256, input_side: 224, filter_side: 16, filters: 64, outputs: 1000, precision: float32}
  - {images: 4096, input_side: 101, filter_side: 3, filters: 32, outputs: 4, precision: float32}
  - {images: 4096, input_side: 64, filter_side: 1, filters: 4, precision: float32}
  - {images: 60000, input_side: 28, filter_side: 28, filters: 128, precision: float32}
  - {images: 256, input_side: 512, filter_side: 128, filters: 8, precision: float32}
  - {images: 1, input_side: 2048, filter_side: 8, filters: 16, precision: float32}
measure: {min_samples: 10, budget: 200ms, cache: warm}
plot: {x: case, y: bytes_per_s}
quick:
  cases:
    - {images: 9, input_side: 28, filter_side: 4, filters: 16, precision: float32}
    - {images: 2, input_side: 64, filter_side: 16, filters: 40, outputs: 30}
  measure: {budget: 20ms}

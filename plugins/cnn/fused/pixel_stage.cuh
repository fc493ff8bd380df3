// A rectangle of pixels from each of a block's images, in shared memory.
#pragma once

#include "fused/plan.hpp"

#include <cuda_pipeline.h>

namespace cnn {

// By the whole block, in whole 16 bytes. PixelStage::wait also waits for it.
__device__ inline void fetch_bytes(void* to, const void* from, int bytes) {
  for (int at = threadIdx.x * 16; at < bytes; at += blockDim.x * 16)
    __pipeline_memcpy_async(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, 16);
}

template <class Real>
class PixelStage {
 public:
  __device__ PixelStage(const Plan& plan, const Real* images, int count, Real* pixels)
      : plan_(plan), images_(images), count_(count), room_(pixels) {}

  __device__ const Real* pixels() const { return pixels_; }

  // From this corner on, as far as there are patches. No thread may still be reading.
  __device__ void fetch(int y, int x) {
    const Real* corner = images_ + (y * plan_.shape.input_side + x);
    // Later chunks must cover the same places as the first, whose pixels pad them.
    const bool may_shift = plan_.chunks.area() == 1 && plan_.copy_size * sizeof(Real) == 16;
    pixels_ = room_ + (may_shift ? reinterpret_cast<std::uintptr_t>(corner) % sector_bytes / sizeof(Real) : 0);
    const Extent rest{plan_.used_side - y, plan_.used_side - x};
    switch (plan_.copy_size * sizeof(Real)) {
      case 16: copy_words<16>(corner, rest); break;
      case 8: copy_words<8>(corner, rest); break;
      default: copy_words<sizeof(Real)>(corner, rest);
    }
  }

  // Brings the same into L2, so that memory is busy while the block computes.
  __device__ void prefetch(int y, int x) const {
    constexpr int line = 128 / sizeof(Real);
    const int rows = min(plan_.tile_rows * plan_.chunk.rows, plan_.used_side - y);
    const int width = min(plan_.width, plan_.used_side - x);
    const Real* corner = images_ + (y * plan_.shape.input_side + x);
    for (int image = threadIdx.x / 8; image < min(count_, plan_.knob); image += blockDim.x / 8) {
      const Real* row = corner + std::size_t{1} * image * plan_.shape.pixels();
      for (int left = rows; left > 0; --left, row += plan_.shape.input_side) {
        for (int column = threadIdx.x % 8 * line; column < width; column += 8 * line)
          asm volatile("prefetch.global.L2 [%0];" ::"l"(row + column));
      }
    }
  }

  // It is also a barrier for the block.
  __device__ static void wait() {
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
  }

 private:
  // A thread copies the same pixels of eight images, to work out fewer addresses.
  template <int Bytes>
  __device__ void copy_words(const Real* corner, Extent rest) const {
    constexpr int size = Bytes / sizeof(Real);
    constexpr int together = 8;
    const std::size_t image_size = plan_.shape.pixels();
    const int copies = plan_.image_copies.value * divide_up(count_, together);
    for (int index = threadIdx.x; index < copies; index += blockDim.x) {
      const int set = plan_.image_copies.into(index);
      const int place = index - set * plan_.image_copies.value;
      const int row = plan_.row_copies.into(place);
      const int column = (place - row * plan_.row_copies.value) * size;
      if (row >= rest.rows || column >= rest.columns) continue;
      const Real* from = corner + together * set * image_size + (row * plan_.shape.input_side + column);
      Real* to = pixels_ + set * together * plan_.image_stride + row * plan_.pitch + column;
      const int images = count_ - set * together;
#pragma unroll
      for (int image = 0; image < together; ++image, from += image_size, to += plan_.image_stride) {
        if (image < images) __pipeline_memcpy_async(to, from, Bytes);
      }
    }
  }

  const Plan& plan_;
  const Real* images_;
  int count_;
  Real* room_;
  Real* pixels_ = room_;
};

}  // namespace cnn

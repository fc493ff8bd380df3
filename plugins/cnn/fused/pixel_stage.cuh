// A rectangle of pixels from each of a block's images, in shared memory.
#pragma once

#include "fused/plan.hpp"

#include <cuda_pipeline.h>

namespace cnn {

template <class Real>
class PixelStage {
 public:
  // `arrival` is a word of shared memory.
  __device__ PixelStage(const Plan& plan, const Real* images, int count, Real* pixels,
                        std::uint64_t* arrival)
      : plan_(plan), images_(images), count_(count), room_(pixels), arrival_(address_of(arrival)) {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x == 0) {
      asm volatile(
          "mbarrier.init.shared.b64 [%0], 1; fence.proxy.async.shared::cta;" ::"r"(arrival_)
          : "memory");
    }
    __syncthreads();
#endif
  }

  __device__ const Real* pixels() const {
    return pixels_;
  }

  // From this corner on, as far as there are patches. No thread may still be reading.
  __device__ void fetch(int y, int x) {
    const Real* corner = images_ + (y * plan_.shape.input_side + x);
    // Later chunks must cover the same places as the first, whose pixels pad them.
    const bool may_shift = plan_.chunks.area() == 1 && plan_.copy_size * sizeof(Real) == 16;
    pixels_ =
        room_ +
        (may_shift ? reinterpret_cast<std::uintptr_t>(corner) % sector_bytes / sizeof(Real) : 0);
    const Extent rest{plan_.used_side - y, plan_.used_side - x};
#if __CUDA_ARCH__ >= 900
    if (plan_.has_long_runs) return copy_runs(corner, rest);
#endif
    switch (plan_.copy_size * sizeof(Real)) {
      case 16: copy_words<16>(corner, rest); break;
      case 8: copy_words<8>(corner, rest); break;
      default: copy_words<sizeof(Real)>(corner, rest);
    }
  }

  // It is also a barrier for the block.
  __device__ void wait() {
    __pipeline_commit();
#if __CUDA_ARCH__ >= 900
    if (plan_.has_long_runs) {
      asm volatile(
          "{.reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
          "@!done bra again;}" ::"r"(arrival_),
          "r"(fetches_++ % 2)
          : "memory");
    }
#endif
    __pipeline_wait_prior(0);
    __syncthreads();
  }

 private:
  __device__ static std::uint32_t address_of(const void* shared) {
    return static_cast<std::uint32_t>(__cvta_generic_to_shared(shared));
  }

#if __CUDA_ARCH__ >= 900
  // Hopper's copy engine takes a row, or all rows that follow one another, in one instruction.
  __device__ void copy_runs(const Real* corner, Extent rest) const {
    if (threadIdx.x >= 32) return;
    const int side = plan_.shape.input_side;
    const int rows = min(plan_.tile_rows * plan_.chunk.rows, rest.rows);
    const int width = min(plan_.width, round_up(rest.columns, 16 / sizeof(Real)));
    const int runs = width == side ? 1 : rows;
    const unsigned bytes = (width == side ? rows : 1) * width * sizeof(Real);
    if (threadIdx.x == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(arrival_),
                   "r"(bytes * runs * count_)
                   : "memory");
    }
    __syncwarp();
    if (threadIdx.x >= count_) return;
    const Real* from = corner + std::size_t{threadIdx.x} * plan_.shape.pixels();
    const Real* to = pixels_ + threadIdx.x * plan_.image_stride;
    for (int run = 0; run < runs; ++run, from += side, to += plan_.pitch) {
      asm volatile(
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, "
          "[%3];" ::"r"(address_of(to)),
          "l"(from), "r"(bytes), "r"(arrival_)
          : "memory");
    }
  }
#endif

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
      const Real* from =
          corner + together * set * image_size + (row * plan_.shape.input_side + column);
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
  std::uint32_t arrival_;
  unsigned fetches_ = 0;
};

}  // namespace cnn

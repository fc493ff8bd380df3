#include "engines.hpp"

#include <assay/support/cuda.hpp>

#include <algorithm>
#include <array>

namespace cnn {
namespace {

using assay::check_cuda;
using assay::CudaDeleter;
using assay::CudaEvent;
using PageLock = std::unique_ptr<void, CudaDeleter<cudaHostUnregister>>;

PageLock lock_pages(const void* memory, std::size_t bytes) {
  if (bytes == 0) return {};
  check_cuda(cudaHostRegister(const_cast<void*>(memory), bytes, cudaHostRegisterDefault),
             "page-locking host memory");
  return PageLock(const_cast<void*>(memory));
}

template <class Real>
class HostFeed : public Engine<Real> {
 public:
  HostFeed(EnginePointer<Real> engine, const Shape& shape, const Batch<Real>& host,
           cudaStream_t stream)
      : engine_(std::move(engine)),
        shape_(shape),
        stream_(stream),
        piece_(std::max<std::size_t>(1, std::min(host.size, piece_bytes / image_bytes()))),
        images_lock_(lock_pages(host.images, host.size * image_bytes())),
        scores_lock_(lock_pages(host.scores, host.size * shape.outputs * sizeof(Real))),
        scores_(host.size * shape.outputs) {
    for (Slot& slot : slots_) slot.images = assay::DeviceBuffer<Real>(piece_ * shape.pixels());
  }

  void infer(const Batch<Real>& batch, const BeginPhase& begin_phase) override {
    if (batch.size == 0) return;
    for (const Slot& slot : slots_) record(slot.free, stream_);
    for (std::size_t first = 0; first < batch.size; first += piece_) {
      const Slot& slot = slots_[first / piece_ % slots_.size()];
      const Batch<Real> piece = batch.part(shape_, first, std::min(piece_, batch.size - first));
      wait(copier_.get(), slot.free);
      copy(slot.images.data(), piece.images, piece.size * image_bytes(), copier_.get());
      record(slot.filled, copier_.get());
      wait(stream_, slot.filled);
      engine_->infer({slot.images.data(), scores_.data() + first * shape_.outputs, piece.size},
                     begin_phase);
      record(slot.free, stream_);
    }
    copy(batch.scores, scores_.data(), batch.size * shape_.outputs * sizeof(Real), stream_);
  }

 private:
  static constexpr std::size_t piece_bytes = 32 << 20;

  struct Slot {
    assay::DeviceBuffer<Real> images;
    CudaEvent filled = assay::make_event(cudaEventDisableTiming);
    CudaEvent free = assay::make_event(cudaEventDisableTiming);
  };

  std::size_t image_bytes() const { return shape_.pixels() * sizeof(Real); }

  static void record(const CudaEvent& event, cudaStream_t stream) {
    check_cuda(cudaEventRecord(event.get(), stream), "recording an event");
  }
  static void wait(cudaStream_t stream, const CudaEvent& event) {
    check_cuda(cudaStreamWaitEvent(stream, event.get()), "waiting for an event");
  }
  static void copy(Real* to, const Real* from, std::size_t bytes, cudaStream_t stream) {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying a batch");
  }

  EnginePointer<Real> engine_;
  Shape shape_;
  cudaStream_t stream_;
  std::size_t piece_;
  PageLock images_lock_;
  PageLock scores_lock_;
  assay::DeviceBuffer<Real> scores_;
  std::array<Slot, 2> slots_;
  assay::CudaStream copier_ = assay::make_stream(cudaStreamNonBlocking);
};

}  // namespace

template <class Real>
EnginePointer<Real> make_host_feed(EnginePointer<Real> engine, const Shape& shape,
                                   const Batch<Real>& host, cudaStream_t stream) {
  return std::make_unique<HostFeed<Real>>(std::move(engine), shape, host, stream);
}

template EnginePointer<float> make_host_feed(EnginePointer<float>, const Shape&,
                                             const Batch<float>&, cudaStream_t);
template EnginePointer<double> make_host_feed(EnginePointer<double>, const Shape&,
                                              const Batch<double>&, cudaStream_t);

}  // namespace cnn

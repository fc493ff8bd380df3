#include "engines.hpp"
#include "fused/dense_kernel.cuh"
#include "fused/patch_kernel.cuh"
#include "preload.cuh"

#include <algorithm>

namespace cnn {
namespace {

using assay::blocks_for;
using assay::check_cuda;
using assay::DeviceBuffer;
using assay::KernelLaunch;

// A batch goes through in slabs, so that partial scores and activations take no more than this.
constexpr std::size_t scratch_bytes = 256 << 20;

template <class Real, class Sum, int ImageFragments, int FilterFragments>
class CudaFused : public Engine<Real> {
 public:
  CudaFused(const Network<Real>& network, const Plan& plan, std::size_t largest_batch,
            cudaStream_t stream)
      : network_(network), plan_(plan), largest_batch_(largest_batch), stream_(stream) {
    for (const auto* padded : {&weights_, &activations_}) {
      check_cuda(cudaMemsetAsync(padded->data(), 0, padded->bytes(), stream), "clearing padding");
    }
    preload(pack_network<Real, Tap>);
    preload(add_parts<Real>);
    check_cuda(cudaFuncSetAttribute(weigh_activations<Real, Sum>,
                                    cudaFuncAttributeMaxDynamicSharedMemorySize, dense_bytes),
               "asking for shared memory");
  }

  void infer(const Batch<Real>& batch, const BeginPhase& /*begin_phase*/) override {
    if (batch.size == 0) return;
    const std::size_t items = packed_taps(plan_) + weight_count(shape_);
    KernelLaunch{blocks_for(items, 256), 256, stream_, false}(pack_network<Real, Tap>, plan_,
                                                              network_, packed());
    for (std::size_t first = 0; first < batch.size; first += slab_) {
      const Batch<Real> slab = batch.part(shape_, first, std::min(slab_, batch.size - first));
      plan_.is_fused() ? infer_fused(slab) : infer_by_layers(slab);
    }
  }

 private:
  using Tap = TapFor<Real, Sum, ImageFragments>;
  static constexpr auto kernel = infer_patches<Real, Sum, ImageFragments, FilterFragments>;
  static constexpr int dense_bytes = 2 * sizeof(DenseStage<Real>);

  static std::size_t resident_blocks(const Plan& plan) {
    if (getenv("CARVE")) cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, atoi(getenv("CARVE")));  // KNOB
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 200<<10);  // KNOB
    int blocks = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 32 * plan.warps,
                                                             plan.shared_bytes),
               "asking for the occupancy");
    return std::size_t{1} * blocks * assay::device_attribute(cudaDevAttrMultiProcessorCount);
  }

  Packed<Real, Tap> packed() const { return {taps_.data(), weights_.data(), weight_stride_}; }

  // A block takes a whole group of bands only if that leaves enough blocks to even out the load.
  int part_bands_for(std::size_t images) const {
    const std::size_t blocks =
        std::size_t{blocks_for(images, plan_.images())} * divide_up(plan_.bands(), plan_.group_bands);
    return blocks >= resident_ * waves_ ? plan_.group_bands : 1;
  }

  void run_patches(const Batch<Real>& slab, int part_bands, Real* results) const {
    const int parts = divide_up(plan_.bands(), part_bands);
    KernelLaunch{blocks_for(slab.size, plan_.images()) * parts, 32U * plan_.warps, stream_, early_,
                 static_cast<std::size_t>(plan_.shared_bytes)}(
        kernel, plan_,
        {packed(), slab.images, slab.size, part_bands, parts, results, activation_stride_});
  }

  void finish(const Batch<Real>& slab, int parts, int group) const {
    if (parts == 1) return;
    KernelLaunch{blocks_for(slab.size * shape_.outputs, 128), 128, stream_, early_}(
        add_parts<Real>, partial_scores_.data(), parts, group, shape_.outputs, slab);
  }

  void infer_fused(const Batch<Real>& slab) const {
    const int part_bands = part_bands_for(slab.size);
    const int parts = divide_up(plan_.bands(), part_bands);
    run_patches(slab, part_bands, parts == 1 ? slab.scores : partial_scores_.data());
    finish(slab, parts, plan_.group_bands / part_bands);
  }

  void infer_by_layers(const Batch<Real>& slab) const {
    run_patches(slab, 1, activations_.data());
    const dim3 blocks(blocks_for(slab.size, dense_images), weight_stride_ / block_outputs_, most_parts_);
    KernelLaunch{blocks, 4U * block_outputs_, stream_, early_, dense_bytes}(
        weigh_activations<Real, Sum>,
        {activations_.data(), activation_stride_, weights_.data(), weight_stride_, slab.size,
         shape_.outputs, part_activations_, most_parts_ == 1 ? slab.scores : partial_scores_.data()});
    finish(slab, most_parts_, 1);
  }

  std::size_t slab_size() const {
    const std::size_t numbers = std::size_t{1} * most_parts_ * shape_.outputs +
                                (plan_.is_fused() ? 0 : activation_stride_);
    const std::size_t most = std::max<std::size_t>(scratch_bytes / sizeof(Real) / numbers, 1);
    if (largest_batch_ <= most) return std::max<std::size_t>(largest_batch_, 1);
    if (most < dense_images) return most;
    const std::size_t whole = most / dense_images * dense_images;
    const std::size_t slabs = (largest_batch_ - 1) / whole + 1;
    return std::size_t{blocks_for(largest_batch_, slabs * dense_images)} * dense_images;
  }

  Network<Real> network_;
  Plan plan_;
  const Shape& shape_ = plan_.shape;
  std::size_t largest_batch_;
  cudaStream_t stream_;
  bool early_ = assay::can_launch_early(kernel);
  std::size_t resident_ = resident_blocks(plan_);
  std::size_t waves_ = getenv("WAVES") ? atoi(getenv("WAVES")) : 3;  // KNOB

  int block_outputs_ = std::min(round_up(shape_.outputs, dense_warp_side), most_dense_outputs);
  int weight_stride_ = plan_.is_fused() ? shape_.outputs : round_up(shape_.outputs, block_outputs_);
  int activation_stride_ = round_up(shape_.activations(), DenseStage<Real>::depth);
  // Short enough for a small batch to fill the GPU, and long beside the partial scores.
  int part_activations_ = round_up(std::max(activation_stride_ / 256, std::clamp(shape_.outputs, 256, 1024)),
                                   DenseStage<Real>::depth);
  int most_parts_ =
      plan_.is_fused() ? plan_.bands() : divide_up(activation_stride_, part_activations_);
  std::size_t slab_ = slab_size();

  DeviceBuffer<Tap> taps_{packed_taps(plan_)};
  DeviceBuffer<Real> weights_{std::size_t{1} * (activation_stride_ + fragment_depth) * weight_stride_ +
                              most_fused_outputs};
  DeviceBuffer<Real> activations_{plan_.is_fused() ? 0 : slab_ * activation_stride_};
  DeviceBuffer<Real> partial_scores_{most_parts_ == 1 ? 0 : slab_ * most_parts_ * shape_.outputs};
};

template <class Real, class Sum>
EnginePointer<Real> make_with(const Network<Real>& network, std::size_t largest_batch,
                              cudaStream_t stream) {
  const Plan plan(network.shape, sizeof(Real));
  using std::make_unique;
  switch (plan.filter_fragments) {
    case 1: return make_unique<CudaFused<Real, Sum, 1, 1>>(network, plan, largest_batch, stream);
    case 2: return make_unique<CudaFused<Real, Sum, 1, 2>>(network, plan, largest_batch, stream);
    default: return make_unique<CudaFused<Real, Sum, 2, 4>>(network, plan, largest_batch, stream);
  }
}

}  // namespace

bool has_fast_float64_tensor_cores() {
  return assay::architecture_of(add_parts<float>) >= 80 &&
         assay::device_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 2;
}

template <class Real>
EnginePointer<Real> make_cuda_fused(const Network<Real>& network, std::size_t largest_batch,
                                    cudaStream_t stream, bool float64_sums) {
  return float64_sums ? make_with<Real, double>(network, largest_batch, stream)
                      : make_with<Real, Real>(network, largest_batch, stream);
}

template EnginePointer<float> make_cuda_fused(const Network<float>&, std::size_t, cudaStream_t,
                                              bool);
template EnginePointer<double> make_cuda_fused(const Network<double>&, std::size_t, cudaStream_t,
                                               bool);

}  // namespace cnn

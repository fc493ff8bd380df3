#include "engines.hpp"
#include "fused/dense_kernel.cuh"
#include "fused/parts_kernel.cuh"
#include "fused/patch_kernel.cuh"
#include "preload.cuh"

#include <algorithm>

namespace cnn {
namespace {

using assay::blocks_for;
using assay::check_cuda;
using assay::DeviceBuffer;
using assay::KernelLaunch;

// Few blocks read each weight then, so gathering them costs less than packing.
constexpr std::size_t most_images_to_gather = 512;

// A batch goes through in slabs, so that partial scores and activations take no more than this.
constexpr std::size_t scratch_bytes = 256 << 20;

// Of a block, beside what the kernel declares.
int most_shared_bytes() {
  return assay::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - 1024;
}

template <class Form>
class CudaFused : public Engine<typename Form::Real> {
  using Real = Form::Real;
  using Sum = Form::Sum;
  using Tap = Form::Tap;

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
    gathers_ = plan_.is_fused() && plan_.has_few_filters() && batch.size <= most_images_to_gather;
    const auto squares = static_cast<unsigned>(gathers_ ? 0 : weight_squares(shape_));
    const unsigned blocks =
        squares + (plan_.holds_taps() ? 0 : blocks_for(packed_taps(plan_), packing_threads));
    if (blocks > 0)
      KernelLaunch{blocks, packing_threads, stream_, false}(pack_network<Real, Tap>, plan_,
                                                            network_, packed(), squares);
    for (std::size_t first = 0; first < batch.size; first += slab_) {
      const Batch<Real> slab = batch.part(shape_, first, std::min(slab_, batch.size - first));
      const Shares shares = run_patches(slab);
      finish(slab, plan_.is_fused() ? shares : run_dense_layer(slab));
    }
  }

 private:
  static constexpr auto kernel = infer_patches<Form>;
  static constexpr int dense_bytes = 2 * sizeof(DenseStage<Real>);

  static std::size_t resident_blocks(const Plan& plan) {
    // The setting is the kernel's, so it must suit other engines too.
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    most_shared_bytes()),
               "asking for shared memory");
    int blocks = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 32 * plan.warps,
                                                             plan.shared_bytes),
               "asking for the occupancy");
    return std::size_t{1} * blocks * assay::device_attribute(cudaDevAttrMultiProcessorCount);
  }

  Packed<Real, Tap> packed() const {
    return {taps_.data(), gathers_ ? nullptr : weights_.data(), weight_stride_};
  }

  Shares run_patches(const Batch<Real>& slab) const {
    const Shares shares(plan_, slab.size, resident_);
    KernelLaunch{shares.blocks, 32U * plan_.warps, stream_, early_,
                 static_cast<std::size_t>(plan_.shared_bytes)}(
        kernel, plan_,
        {network_, packed(), slab.images, slab.size, shares, slab.scores, partial_scores_.data(),
         activations_.data(), activation_stride_});
    return shares;
  }

  Shares run_dense_layer(const Batch<Real>& slab) const {
    const dim3 blocks(blocks_for(slab.size, dense_images), weight_stride_ / block_outputs_,
                      most_parts_);
    KernelLaunch{blocks, 4U * block_outputs_, stream_, early_, dense_bytes}(
        weigh_activations<Real, Sum>, {activations_.data(), activation_stride_, weights_.data(),
                                       weight_stride_, slab.size, shape_.outputs, part_activations_,
                                       most_parts_ == 1 ? slab.scores : partial_scores_.data()});
    return Shares(most_parts_);
  }

  void finish(const Batch<Real>& slab, const Shares& shares) const {
    const Stretch* in_parts =
        std::ranges::find_if(shares.stretches, [](const Stretch& one) { return one.parts > 1; });
    if (in_parts == std::end(shares.stretches) || in_parts->first_image == slab.size) return;
    const Stretch& last = shares.stretches[2];
    const unsigned lanes = lanes_for_groups(divide_up(last.parts, last.group_parts));
    const std::size_t first = in_parts->first_image * shape_.outputs;
    const std::size_t scores = slab.size * shape_.outputs;
    KernelLaunch{blocks_for((scores - first) * lanes, 128), 128, stream_, early_}(
        add_parts<Real>, partial_scores_.data(), shares, lanes, shape_.outputs, first, scores,
        slab.scores);
  }

  std::size_t slab_size() const {
    const std::size_t numbers =
        std::size_t{1} * most_parts_ * shape_.outputs + (plan_.is_fused() ? 0 : activation_stride_);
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
  bool gathers_ = false;
  std::size_t resident_ = resident_blocks(plan_);

  int block_outputs_ = std::min(round_up(shape_.outputs, dense_warp_side), most_dense_outputs);
  int weight_stride_ = plan_.is_fused() ? shape_.outputs : round_up(shape_.outputs, block_outputs_);
  int activation_stride_ = round_up(shape_.activations(), DenseStage<Real>::depth);
  // Short enough for a small batch to fill the GPU, and long beside the partial scores.
  int part_activations_ =
      round_up(std::max(activation_stride_ / 256, std::clamp(shape_.outputs, 256, 1024)),
               DenseStage<Real>::depth);
  int most_parts_ =
      plan_.is_fused() ? plan_.bands() : divide_up(activation_stride_, part_activations_);
  std::size_t slab_ = slab_size();

  DeviceBuffer<Tap> taps_{packed_taps(plan_)};
  DeviceBuffer<Real> weights_{plan_.is_fused()
                                  ? std::size_t{1} * plan_.bank_tiles * shape_.patches() *
                                            plan_.patch_weights() +
                                        (fragment_depth + 1) * most_fused_outputs
                                  : std::size_t{1} * activation_stride_ * weight_stride_};
  DeviceBuffer<Real> activations_{plan_.is_fused() ? 0 : slab_ * activation_stride_};
  DeviceBuffer<Real> partial_scores_{most_parts_ == 1 ? 0 : slab_ * most_parts_ * shape_.outputs};
};

template <class Real, class Sum>
EnginePointer<Real> make_with(const Network<Real>& network, std::size_t largest_batch,
                              cudaStream_t stream) {
  constexpr bool may_hold_taps = std::is_same_v<Sum, double>;  // Otherwise it would gain little.
  const Plan plan(network.shape, sizeof(Real), most_shared_bytes(), may_hold_taps);
  const auto make = [&]<class Form>(Form) -> EnginePointer<Real> {
    return std::make_unique<CudaFused<Form>>(network, plan, largest_batch, stream);
  };
  const auto make_for_few = [&]<int Fragments>() {
    if constexpr (may_hold_taps) {
      switch (plan.holds_taps() ? plan.steps : 0) {
        case 1: return make(Form<Real, Sum, 1, Fragments, 1>{});
        case 3: return make(Form<Real, Sum, 1, Fragments, 3>{});
        case 4: return make(Form<Real, Sum, 1, Fragments, 4>{});
        case 7: return make(Form<Real, Sum, 1, Fragments, 7>{});
        default: break;
      }
    }
    return make(Form<Real, Sum, 1, Fragments>{});
  };
  switch (plan.filter_fragments) {
    case 1: return make_for_few.template operator()<1>();
    case 2: return make_for_few.template operator()<2>();
    default: return make(Form<Real, Sum, 2, 4>{});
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

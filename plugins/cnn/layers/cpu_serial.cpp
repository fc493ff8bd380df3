#include "engines.hpp"

#include <numeric>
#include <vector>

namespace cnn {
namespace {

template <class Real>
class CpuSerial : public Engine<Real> {
 public:
  explicit CpuSerial(const Network<Real>& network)
      : network_(network), activations_(network.shape.activations()) {}

  void infer(const Batch<Real>& batch, const BeginPhase& begin_phase) override {
    const Shape& shape = network_.shape;
    for (std::size_t index = 0; index < batch.size; ++index) {
      const Batch<Real> one = batch.part(shape, index, 1);
      begin_phase("convolution");
      auto next = activations_.begin();
      for (int filter = 0; filter < shape.filters; ++filter) {
        for (int patch = 0; patch < shape.patches(); ++patch) {
          *next++ = convolve(network_, one.images, filter, patch);
        }
      }
      begin_phase("relu");
      for (Real& activation : activations_) activation = relu(activation);
      begin_phase("dense");
      for (int output = 0; output < shape.outputs; ++output) {
        one.scores[output] =
            std::inner_product(activations_.begin(), activations_.end(),
                               network_.weights + output * activations_.size(), Real{0});
      }
    }
  }

 private:
  Network<Real> network_;
  std::vector<Real> activations_;
};

}  // namespace

template <class Real>
EnginePointer<Real> make_cpu_serial(const Network<Real>& network) {
  return std::make_unique<CpuSerial<Real>>(network);
}

template EnginePointer<float> make_cpu_serial(const Network<float>&);
template EnginePointer<double> make_cpu_serial(const Network<double>&);

}  // namespace cnn

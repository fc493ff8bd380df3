// The ways to run a network. Real is float or double. The network must outlive its engine.
#pragma once

#include "network.hpp"

#include <assay/support/simd.hpp>

#include <functional>
#include <memory>

struct CUstream_st;

namespace cnn {

using BeginPhase = std::function<void(const char*)>;

template <class Real>
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void infer(const Batch<Real>& batch, const BeginPhase& begin_phase) = 0;
};

template <class Real>
using EnginePointer = std::unique_ptr<Engine<Real>>;

template <class Real>
EnginePointer<Real> make_cpu_serial(const Network<Real>& network);
// Vectors are 64 bytes if `wide`, and otherwise 32. Either runs on any CPU.
template <class Real>
EnginePointer<Real> make_cpu_fused(const Network<Real>& network, int threads,
                                   bool wide = assay::has_64_byte_simd());

// These take the network and batches in device memory, aligned to 16 bytes.
template <class Real>
EnginePointer<Real> make_cuda_layers(const Network<Real>& network, CUstream_st* stream);
// Whether float64 tensor cores are as fast as float32 arithmetic, and so worth using for float32.
bool has_fast_float64_tensor_cores();
template <class Real>
EnginePointer<Real> make_cuda_fused(const Network<Real>& network, std::size_t largest_batch,
                                    CUstream_st* stream,
                                    bool float64_sums = has_fast_float64_tensor_cores());

// Feeds a CUDA engine with `host` or a leading part of it, which it page-locks while it lives.
// Copies overlap the engine's work.
template <class Real>
EnginePointer<Real> make_host_feed(EnginePointer<Real> engine, const Shape& shape,
                                   const Batch<Real>& host, CUstream_st* stream);

}  // namespace cnn

// Records the launches of flights as CUDA graphs, and replays them.
#pragma once

#include "gpu/step_kernels.cuh"
#include "solvers.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace boids {

// The steps of a flight that are one graph.
struct Leg {
  int steps;
  bool takes_off;
  bool lands;
};

class GraphSolver : public Solver {
 public:
  explicit GraphSolver(cudaStream_t stream) : stream_(stream) {}

  void advance(const Flight& flight, const BeginPhase& /*begin_phase*/) override {
    for (int left = flight.steps; left > 0; left -= steps_per_graph) {
      const int steps = std::min(left, steps_per_graph);
      const Leg leg{steps, left == flight.steps, left == steps};
      Executable& executable =
          graphs_[{flight.from.positions, flight.from.velocities, flight.to.positions,
                   flight.to.velocities, flight.counts, steps, leg.takes_off, leg.lands}];
      if (!executable) executable = recorded(flight, leg);
      assay::check_cuda(cudaGraphLaunch(executable.get(), stream_), "launching a graph");
    }
  }

  std::optional<double> binning_s() const override { return clock().seconds(); }

 protected:
  BinningClock clock(bool keeps_earlier = false) const {
    return {binning_ns_.data(), keeps_earlier};
  }

  cudaStream_t stream() const { return stream_; }

  static constexpr int steps_per_graph = 36;

 private:
  using Key = std::tuple<const Vec3*, const Vec3*, Vec3*, Vec3*, Counts*, int, bool, bool>;
  using Executable = std::unique_ptr<CUgraphExec_st, assay::CudaDeleter<cudaGraphExecDestroy>>;

  // Is called with another stream, for a leg that has no graph yet.
  virtual void launch(const Flight& flight, Leg leg, cudaStream_t stream) const = 0;

  Executable recorded(const Flight& flight, Leg leg) const {
    using assay::check_cuda;
    const assay::CudaStream stream = assay::make_stream(cudaStreamNonBlocking);
    check_cuda(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed),
               "recording a graph");
    launch(flight, leg, stream.get());
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamEndCapture(stream.get(), &graph), "recording a graph");
    const std::unique_ptr<CUgraph_st, assay::CudaDeleter<cudaGraphDestroy>> graph_owner(graph);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiate(&executable, graph, 0), "instantiating a graph");
    return Executable(executable);
  }

  cudaStream_t stream_;
  assay::DeviceBuffer<unsigned long long> binning_ns_{1};
  std::map<Key, Executable> graphs_;
};

}  // namespace boids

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

// Adds the launches of record(stream) to a graph.
template <class Record>
void record_into(cudaGraph_t graph, Record record) {
  const assay::CudaStream stream = assay::make_stream(cudaStreamNonBlocking);
  assay::check_cuda(cudaStreamBeginCaptureToGraph(stream.get(), graph, nullptr, nullptr, 0,
                                                  cudaStreamCaptureModeRelaxed),
                    "recording a graph");
  record(stream.get());
  assay::check_cuda(cudaStreamEndCapture(stream.get(), &graph), "recording a graph");
}

// Follows what has been recorded on the stream with a graph that runs only if the condition is set.
inline cudaGraph_t add_branch(cudaStream_t stream, cudaGraphConditionalHandle condition) {
  cudaGraphNodeParams branch{};
  branch.type = cudaGraphNodeTypeConditional;
  branch.conditional.handle = condition;
  branch.conditional.type = cudaGraphCondTypeIf;
  branch.conditional.size = 1;
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* last = nullptr;
  std::size_t count = 0;
  cudaGraphNode_t node = nullptr;
  const auto check = [](cudaError_t result) { assay::check_cuda(result, "adding a branch"); };
#if CUDART_VERSION >= 13000
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, nullptr, &count));
  check(cudaGraphAddNode(&node, graph, last, nullptr, count, &branch));
#else
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, &count));
  check(cudaGraphAddNode(&node, graph, last, count, &branch));
#endif
  return branch.conditional.phGraph_out[0];
}

class GraphSolver : public Solver {
 public:
  explicit GraphSolver(cudaStream_t stream) : stream_(stream) {}

  void advance(const Flight& flight, const BeginPhase& /*begin_phase*/) override {
    using assay::check_cuda;
    for (int left = flight.steps; left > 0; left -= steps_per_graph) {
      const int steps = std::min(left, steps_per_graph);
      const Leg leg{steps, left == flight.steps, left == steps};
      Executable& executable =
          graphs_[{flight.from.positions, flight.from.velocities, flight.to.positions,
                   flight.to.velocities, flight.counts, steps, leg.takes_off, leg.lands}];
      if (!executable) {
        cudaGraph_t graph = nullptr;
        check_cuda(cudaGraphCreate(&graph, 0), "making a graph");
        const std::unique_ptr<CUgraph_st, assay::CudaDeleter<cudaGraphDestroy>> owner(graph);
        fill(flight, leg, graph);
        cudaGraphExec_t made = nullptr;
        check_cuda(cudaGraphInstantiate(&made, graph, 0), "instantiating a graph");
        executable.reset(made);
      }
      check_cuda(cudaGraphLaunch(executable.get(), stream_), "launching a graph");
    }
  }

  std::optional<double> binning_s() const override { return clock().seconds(); }

 protected:
  BinningClock clock(bool keeps_earlier = false) const {
    return {binning_ns_.data(), keeps_earlier};
  }

 private:
  static constexpr int steps_per_graph = 36;

  // Is called with an empty graph, for a leg that has none yet.
  virtual void fill(const Flight& flight, Leg leg, cudaGraph_t graph) const = 0;

  using Key = std::tuple<const Vec3*, const Vec3*, Vec3*, Vec3*, Counts*, int, bool, bool>;
  using Executable = std::unique_ptr<CUgraphExec_st, assay::CudaDeleter<cudaGraphExecDestroy>>;

  cudaStream_t stream_;
  assay::DeviceBuffer<unsigned long long> binning_ns_{1};
  std::map<Key, Executable> graphs_;
};

// Launches the steps of a leg, for any flock.
using LaunchLeg = std::function<void(const Flight&, Leg, BinningClock, cudaStream_t)>;

}  // namespace boids

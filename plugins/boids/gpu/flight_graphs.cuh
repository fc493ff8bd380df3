// Records the launches of flights as CUDA graphs, and replays them.
#pragma once

#include "solvers.hpp"

#include <assay/support/cuda.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace boids {

struct Step {
  int in_graph;  // Counted from the graph's first step.
  bool first;    // Of the flight.
  bool last;
};

class FlightGraphs {
 public:
  static constexpr int steps_per_graph = 36;

  // For steps that have no graph yet, launch_step(step, stream) is called with another stream.
  template <class LaunchStep>
  void fly(const Flight& flight, cudaStream_t stream, LaunchStep launch_step) {
    for (int left = flight.steps; left > 0; left -= steps_per_graph) {
      const int steps = std::min(left, steps_per_graph);
      const bool takes_off = left == flight.steps;
      const bool lands = left == steps;
      Executable& graph =
          graphs_[{flight.from.positions, flight.from.velocities, flight.to.positions,
                   flight.to.velocities, flight.counts, steps, takes_off, lands}];
      if (!graph) {
        graph = recorded([&](cudaStream_t recording) {
          for (int step = 0; step < steps; ++step) {
            launch_step(Step{step, takes_off && step == 0, lands && step == steps - 1}, recording);
          }
        });
      }
      assay::check_cuda(cudaGraphLaunch(graph.get(), stream), "launching a graph");
    }
  }

 private:
  using Key = std::tuple<const Vec3*, const Vec3*, Vec3*, Vec3*, Counts*, int, bool, bool>;
  using Executable = std::unique_ptr<CUgraphExec_st, assay::CudaDeleter<cudaGraphExecDestroy>>;

  template <class Record>
  static Executable recorded(Record record) {
    using assay::check_cuda;
    const assay::CudaStream stream = assay::make_stream(cudaStreamNonBlocking);
    check_cuda(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed),
               "recording a graph");
    record(stream.get());
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamEndCapture(stream.get(), &graph), "recording a graph");
    const std::unique_ptr<CUgraph_st, assay::CudaDeleter<cudaGraphDestroy>> graph_owner(graph);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiate(&executable, graph, 0), "instantiating a graph");
    return Executable(executable);
  }

  std::map<Key, Executable> graphs_;
};

}  // namespace boids

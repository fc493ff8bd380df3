#pragma once

#include <assay/support/cuda.hpp>

#include <map>

namespace boids {

// Records sequences of launches as CUDA graphs, and replays them.
template <class Key>
class Graphs {
 public:
  // The first time for a key, record(stream) is called to launch the work on another stream.
  template <class Record>
  void launch(const Key& key, cudaStream_t stream, Record record) {
    Executable& graph = graphs_[key];
    if (!graph) graph = recorded(record);
    assay::check_cuda(cudaGraphLaunch(graph.get(), stream), "launching a graph");
  }

 private:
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

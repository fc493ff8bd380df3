#pragma once

#include "engine/workers/client.hpp"

namespace assay::host {

// A worker that serves one request after another, since starting CUDA or Python takes long. Only a
// request that is stopped costs it its life.
class KeptWorker {
 public:
  KeptWorker(Context context, int gpu) : context_(std::move(context)), gpu_(gpu) {}

  // Whether the next call will find the worker as the last one left it.
  bool is_alive() const { return client_ && !stop_.stop_requested(); }
  void close() { client_.reset(); }

  // Returns work(WorkerClient&), which may throw Stopped.
  template <class Work>
  auto use(const std::stop_token& stop, FileCheck check_file, Work work) {
    check_file_ = std::move(check_file);
    if (!is_alive()) {
      stop_ = {};
      context_.stop = stop_.get_token();
      const auto check = [this](const FileUse& file) { return check_file_(file); };
      client_.emplace(context_, WorkerOptions{.gpu = gpu_, .check_file = check});
    }
    const std::stop_callback pass_on(stop, [this] { stop_.request_stop(); });
    return work(*client_);
  }

 private:
  Context context_;
  int gpu_;
  std::stop_source stop_;
  FileCheck check_file_;
  std::optional<WorkerClient> client_;
};

}  // namespace assay::host

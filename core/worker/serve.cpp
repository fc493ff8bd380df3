#include "worker/serve.hpp"

#include "worker/channel.hpp"
#include "worker/library.hpp"
#include "worker/protocol.hpp"
#include "worker/trial.hpp"
#include "worker/wire.hpp"

#include <assay/failure.hpp>

#include <fcntl.h>
#include <sys/prctl.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>

namespace assay::host {
namespace {

class Server {
 public:
  explicit Server(int gpu_ordinal) : gpu_ordinal_(gpu_ordinal) {}

  void serve() {
    while (const auto message = channel_.receive()) {
      Reply reply;
      try {
        reply = std::visit([&](const auto& request) -> Reply { return answer(request); },
                           wire::decode<Request>(*message));
      } catch (const std::exception& error) {
        reply = Refusal{error.what()};
      }
      std::cout.flush();  // What the plugin printed comes before what the runner prints.
      std::fflush(stdout);
      send(std::move(reply));
    }
  }

 private:
  PluginInfo answer(const DescribePlugin& request) { return plugin(request.path).info; }

  GpuInfo answer(DescribeGpu /*request*/) {
    try {
      return gpu().info();
    } catch (const std::exception&) {
      return {};  // Each CUDA case will record the reason.
    }
  }

  Outcome answer(const RunCase& request) {
    return run_trial(
        plugin(request.plugin_path), request, [&]() -> Gpu& { return gpu(); },
        [&](const Progress& progress) {
          send(progress);
          if (progress.stage == sampling_stage) channel_.receive();
        });
  }

  void send(Reply reply) { channel_.send(wire::encode(std::move(reply))); }

  const PluginTable& plugin(const std::string& path) {
    if (!plugins_.contains(path)) plugins_[path] = load_plugin(path);
    return plugins_[path];
  }

  Gpu& gpu() {
    if (!gpu_) gpu_ = open_gpu(gpu_ordinal_);
    return *gpu_;
  }

  int gpu_ordinal_;
  Channel channel_{worker_socket};
  std::map<std::string, PluginTable> plugins_;
  std::unique_ptr<Gpu> gpu_;
};

}  // namespace

int serve_requests(int gpu_ordinal) {
  if (fcntl(worker_socket, F_SETFD, FD_CLOEXEC) != 0) {
    throw Error(worker_command, " is for the runner's own use");
  }
  prctl(PR_SET_NAME, "runner-worker");
  // If memory runs out, lose the case and not the sweep.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // Otherwise a kernel is loaded at its first launch, inside a tool's only timed run.
  setenv("CUDA_MODULE_LOADING", "EAGER", 0);
  // What a plugin prints just before it crashes should not die in a buffer.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  Server(gpu_ordinal).serve();
  return 0;
}

}  // namespace assay::host

#include "worker/serve.hpp"

#include "common/system.hpp"
#include "explain/explain.hpp"
#include "protocol/channel.hpp"
#include "protocol/wire.hpp"
#include "worker/case/measure.hpp"
#include "worker/conditions/bandwidth.hpp"
#include "worker/conditions/peaks.hpp"
#include "worker/keeper.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

namespace assay::host {
namespace {

// Answers requests, and keeps plugins and the GPU open between them.
class Worker {
 public:
  Worker(int gpu_ordinal, Hooks hooks, LoadScript load_script = nullptr)
      : gpu_ordinal_(gpu_ordinal), hooks_(std::move(hooks)), load_script_(load_script) {
    hooks_.gpu = [this]() -> Gpu& { return gpu(); };
    // Otherwise a kernel is loaded at its first launch, inside a tool's only timed run.
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);
    note_cores();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  Reply answer(const Request& request) {
    Reply reply;
    try {
      reply = std::visit([this](const auto& held) { return this->reply_to(held); }, request);
    } catch (const std::exception& error) {
      reply = Refusal{error.what(), dynamic_cast<const NotAPlugin*>(&error) != nullptr};
    }
    std::cout.flush();  // What the plugin printed comes before what the runner prints.
    std::fflush(stdout);
    return reply;
  }

 private:
  Reply reply_to(const DescribePlugin& request) {
    PluginInfo info = request.paths.empty() ? PluginInfo{} : plugin(request.paths).info;
    info.loaded = loaded_libraries();
    info.measured = measured_values(std::ranges::any_of(
        info.variants, [](const VariantInfo& one) { return one.has_kernel() && one.on_gpu(); }));
    append(info.measured.all, probe_values().all);
    return info;
  }

  Reply reply_to(const DescribeGpu& request) {
    GpuInfo info = gpu().info();
    if (request.checks_timer) info.timer_readings = gpu().check_timer();
    return info;
  }

  Reply reply_to(const MeasureBandwidth& request) {
    if (request.on_gpu) return measure_gpu_bandwidth(gpu());
    return measure_host_bandwidth(request.of_one_core ? 1 : cores_within_quota());
  }

  Reply reply_to(const MeasurePeaks& request) {
    return request.on_gpu ? measure_gpu_peaks(gpu()) : measure_host_peaks();
  }

  static Reply reply_to(const CompileKernel& request) {
    setpriority(PRIO_PROCESS, 0, 19);  // A case on the GPU must not wait for a core.
    compile_kernel(request.job);
    return Compiled{request.job, ""};
  }

  Reply reply_to(const RunCase& request) {
    const PluginTable& table = plugin(request.paths);
    switch (request.purpose) {
      case Purpose::resolve: return LiveCase(table, request, hooks_).conduct({});
      case Purpose::without_run: return verify_without_run(table, request, hooks_);
      case Purpose::find_leaks: return find_leaks(table, request, hooks_);
      case Purpose::show: return show_case(table, request, hooks_);
      case Purpose::probe: kept_ = nullptr; return probe_case(table, request, hooks_);
      default: return measure_case(table, request, hooks_, kept_);
    }
  }

  static Reply reply_to(const Turn& /*request*/) {
    return Refusal{"no case is waiting for its turn"};
  }

  const PluginTable& plugin(const Names& paths) {
    if (!plugins_.contains(paths)) plugins_.emplace(paths, load_plugin(paths, load_script_));
    return plugins_.at(paths);
  }

  Gpu& gpu() {
    if (!gpu_) gpu_ = open_gpu(gpu_ordinal_);
    return *gpu_;
  }

  int gpu_ordinal_;
  Hooks hooks_;
  LoadScript load_script_;
  std::map<Names, PluginTable> plugins_;
  std::unique_ptr<Gpu> gpu_;
  std::unique_ptr<LiveCase> kept_;
};

}  // namespace

int serve_requests(int gpu_ordinal, int progress_file, LoadScript load_script) {
  if (fcntl(worker_socket, F_SETFD, FD_CLOEXEC) != 0)
    throw Error(worker_command, " is for the runner's own use");
  const std::shared_ptr<Progress> progress = map_progress(progress_file);
  close(progress_file);
  const bool has_keeper = !under_a_profiler();  // Not all of those follow a fork.
  if (has_keeper) start_keeper(worker_socket);
  notice_suspensions();
  prctl(PR_SET_NAME, "runner-worker");
  // If memory runs out, lose the case and not the sweep.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // What a plugin prints just before it crashes should not die in a buffer.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);

  const Channel channel(worker_socket);
  bool had_fault = false;
  const auto send = [&](Reply reply) {
    const auto* outcome = std::get_if<Outcome>(&reply);
    had_fault |= outcome != nullptr && is_fault(outcome->status) && !outcome->spares_worker;
    channel.send(wire::encode(reply));
  };
  const auto report = [&](const Parameters& parameters) { send(parameters); };
  const auto await_turn = [&](Waiting waiting) {
    waiting.process = getpid();
    send(std::move(waiting));
    const auto message = channel.receive();
    if (!message) throw Error("the runner has gone");
    return std::get<Turn>(wire::decode<Request>(*message));
  };
  const auto check_file = [&](const FileUse& use) {
    send(use);
    return channel.receive().value_or("the runner has gone");
  };
  Worker worker(gpu_ordinal, {{}, progress, report, check_file, await_turn}, load_script);
  while (const auto message = channel.receive()) {
    try {
      send(worker.answer(wire::decode<Request>(*message)));
    } catch (const std::bad_alloc& exhausted) {
      send(Refusal{std::string("its results would not fit in memory: ") + exhausted.what()});
    }
  }
  if (has_keeper && !had_fault) spare_started_programs();
  return 0;
}

Answerer answer_in_process(int gpu_ordinal, FileCheck check_file) {
  const auto worker = std::make_shared<Worker>(
      gpu_ordinal,
      Hooks{{}, std::make_shared<Progress>(), [](const Parameters&) {}, std::move(check_file), {}});
  return [worker](const Request& request) { return worker->answer(request); };
}

}  // namespace assay::host

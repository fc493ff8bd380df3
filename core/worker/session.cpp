#include "worker/session.hpp"

#include "worker/audits.hpp"
#include "worker/bandwidth.hpp"
#include "worker/library.hpp"
#include "worker/trial.hpp"

#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace assay::host {

Session::Session(int gpu_ordinal, Hooks::Report report, FileCheck check_file,
                 Hooks::AwaitTurn await_turn)
    : gpu_ordinal_(gpu_ordinal),
      hooks_{[this]() -> Gpu& { return gpu(); }, std::move(report), std::move(check_file),
             std::move(await_turn)} {
  // Otherwise a kernel is loaded at its first launch, inside a tool's only timed run.
  setenv("CUDA_MODULE_LOADING", "EAGER", 0);
  note_cores();
}

Reply Session::answer(const Request& request) {
  Reply reply;
  try {
    reply = std::visit([this](const auto& held) { return this->reply_to(held); }, request);
  } catch (const std::exception& error) {
    reply = Refusal{error.what()};
  }
  std::cout.flush();  // What the plugin printed comes before what the runner prints.
  std::fflush(stdout);
  return reply;
}

Reply Session::reply_to(const DescribePlugin& request) {
  return plugin(request.paths).info;
}

Reply Session::reply_to(const DescribeGpu& request) {
  GpuInfo info = gpu().info();
  if (request.checks_timer) info.timer_readings = gpu().check_timer();
  return info;
}

Reply Session::reply_to(const ListLibraries& request) {
  plugin(request.paths);
  return loaded_libraries();
}

Reply Session::reply_to(const MeasureBandwidth& request) {
  return request.on_gpu ? measure_gpu_bandwidth(gpu()) : measure_host_bandwidth();
}

Reply Session::reply_to(const RunCase& request) {
  const PluginTable& table = plugin(request.paths);
  switch (request.purpose) {
    case Purpose::resolve: return LiveCase(table, request, hooks_).conduct({});
    case Purpose::without_run: return verify_without_run(table, request, hooks_);
    case Purpose::find_leaks: return find_leaks(table, request, hooks_);
    default: return run_trial(table, request, hooks_);
  }
}

Reply Session::reply_to(const Turn& /*request*/) {
  return Refusal{"no case is waiting for its turn"};
}

const PluginTable& Session::plugin(const Names& paths) {
  if (!plugins_.contains(paths)) plugins_.emplace(paths, load_plugin(paths));
  return plugins_.at(paths);
}

Gpu& Session::gpu() {
  if (!gpu_) gpu_ = open_gpu(gpu_ordinal_);
  return *gpu_;
}

}  // namespace assay::host

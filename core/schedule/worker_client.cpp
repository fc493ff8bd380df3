#include "schedule/worker_client.hpp"

#include "common/errors.hpp"
#include "common/units.hpp"
#include "schedule/interrupt.hpp"
#include "worker/wire.hpp"

#include <assay/support/stopwatch.hpp>

namespace assay::host {
namespace {

constexpr double describe_timeout_s = 60;

Outcome failed(Status status, const std::string& cause, const Progress& progress) {
  Outcome outcome;
  outcome.status = status;
  outcome.message = fmt::format("{} (during {})", cause, progress.stage);
  outcome.parameters = progress.parameters;
  return outcome;
}

}  // namespace

PluginInfo WorkerClient::describe_plugin(const std::string& path) {
  Progress progress{"loading", {}};
  Reply reply = ask(DescribePlugin{path}, describe_timeout_s, progress, {});
  if (const auto* refusal = std::get_if<Refusal>(&reply)) fail("{}", refusal->reason);
  if (const auto* lost = std::get_if<Outcome>(&reply)) fail("{}", lost->message);
  return std::get<PluginInfo>(std::move(reply));
}

GpuInfo WorkerClient::describe_gpu() {
  Progress progress;
  const Reply reply = ask(DescribeGpu{}, describe_timeout_s, progress, {});
  return std::holds_alternative<GpuInfo>(reply) ? std::get<GpuInfo>(reply) : GpuInfo{};
}

Outcome WorkerClient::run(const RunCase& request, const Tick& tick) {
  Progress progress{"start-up", request.current.parameters};
  Reply reply = ask(request, request.measure.timeout_s, progress, tick);
  if (const auto* refusal = std::get_if<Refusal>(&reply)) {
    reply = failed(Status::error, request.plugin_path + ": " + refusal->reason, progress);
  }
  Outcome outcome = std::get<Outcome>(std::move(reply));
  // Faulty code may have damaged the heap, or left the CUDA context with a sticky error.
  if (is_fault(outcome.status)) process_.reset();
  return outcome;
}

Reply WorkerClient::ask(Request request, double timeout_s, Progress& progress, const Tick& tick) {
  throw_if_interrupted();
  if (!process_ || process_->has_ended()) process_.emplace(options_);
  const Stopwatch watch;
  double timeout_extension_s =
      0;  // A tick may write the result file, which is not the case's fault.
  const auto overdue = [&] { return watch.seconds() > timeout_s + timeout_extension_s; };
  const auto keep_waiting = [&] {
    throw_if_interrupted();
    const Stopwatch ticking;
    if (tick) tick(progress.stage);
    timeout_extension_s += ticking.seconds();
    return !overdue();
  };

  std::string cause;
  try {
    process_->channel().send(wire::encode(std::move(request)));
    while (const auto message = process_->channel().receive(keep_waiting)) {
      auto reply = wire::decode<Reply>(*message);
      if (!std::holds_alternative<Progress>(reply)) return reply;
      progress = std::get<Progress>(std::move(reply));
      if (progress.stage == sampling_stage) process_->channel().send("");
    }
  } catch (const Interrupted&) {
    process_->kill();
    throw;
  } catch (const std::exception& error) {
    cause = fmt::format("the worker's reply could not be read: {}", error.what());
  }

  const Status status = overdue() ? Status::timeout : Status::crashed;
  if (status == Status::timeout) cause = "over the timeout of " + format_time(timeout_s);
  if (cause.empty()) cause = process_->finish();
  process_->kill();
  process_.reset();
  return failed(status, cause, progress);
}

}  // namespace assay::host

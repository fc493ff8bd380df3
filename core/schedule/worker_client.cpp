#include "schedule/worker_client.hpp"

#include "common/errors.hpp"
#include "common/units.hpp"
#include "common/wire.hpp"
#include "schedule/interrupt.hpp"
#include "worker/session.hpp"

#include <assay/support/out_of_memory.hpp>
#include <assay/support/stopwatch.hpp>

namespace assay::host {
namespace {

constexpr double describe_timeout_s = 60;

}  // namespace

WorkerClient::WorkerClient(WorkerOptions options) : options_(std::move(options)) {
  if (!options_.in_process) return;
  session_ = std::make_unique<Session>(
      options_.gpu, [](const Progress&) {}, options_.check_file);
}

WorkerClient::~WorkerClient() = default;

template <class Answer>
Answer WorkerClient::insist(Request request, const char* stage) {
  begin({stage, {}}, describe_timeout_s);
  Reply reply = ask(std::move(request));
  if (const auto* refusal = std::get_if<Refusal>(&reply)) fail("{}", refusal->reason);
  if (const auto* lost = std::get_if<Outcome>(&reply)) fail("{}", lost->message);
  return std::get<Answer>(std::move(reply));
}

PluginInfo WorkerClient::describe_plugin(const Names& paths) {
  return insist<PluginInfo>(DescribePlugin{paths}, "loading");
}

Names WorkerClient::list_libraries(const Names& paths) {
  return insist<Names>(ListLibraries{paths}, "loading");
}

void WorkerClient::require_gpu() {
  try {
    insist<GpuInfo>(DescribeGpu{}, "the opening of the GPU");
  } catch (const std::runtime_error& error) {
    fail("--require-gpu: {}", error.what());
  }
}

GpuInfo WorkerClient::describe_gpu(bool checks_timer) {
  begin({}, describe_timeout_s);
  const Reply reply = ask(DescribeGpu{checks_timer});
  return std::holds_alternative<GpuInfo>(reply) ? std::get<GpuInfo>(reply) : GpuInfo{};
}

Bandwidth WorkerClient::measure_bandwidth(bool on_gpu) {
  begin({}, describe_timeout_s);
  const Reply reply = ask(MeasureBandwidth{on_gpu});
  return std::holds_alternative<Bandwidth>(reply) ? std::get<Bandwidth>(reply) : Bandwidth{};
}

Outcome WorkerClient::run(const RunCase& request, const Tick& tick) {
  return std::get<Outcome>(start(request, tick));
}

WorkerClient::Pause WorkerClient::start(const RunCase& request, const Tick& tick) {
  plugin_path_ = request.paths.at(0);
  begin({"start-up", request.current.parameters}, request.measure.timeout_s);
  ++cases_in_worker_;
  return settle(ask(request, tick));
}

WorkerClient::Pause WorkerClient::resume(const Turn& turn, const Tick& tick) {
  process_->thaw();
  return settle(ask(turn, tick));
}

bool WorkerClient::close() {
  if (!process_) return true;
  process_->finish();
  const bool clean = process_->exited_cleanly();
  process_.reset();
  return clean;
}

void WorkerClient::begin(Progress progress, double timeout_s) {
  throw_if_interrupted();
  if (!session_ && (!process_ || process_->has_ended())) {
    process_.emplace(options_);
    cases_in_worker_ = 0;
  }
  progress_ = std::move(progress);
  timeout_s_ = timeout_s;
  spent_s_ = 0;
}

WorkerClient::Pause WorkerClient::settle(Reply reply) {
  if (const auto* waiting = std::get_if<Waiting>(&reply)) {
    process_->freeze(static_cast<pid_t>(waiting->process));
    return *waiting;
  }
  if (const auto* refusal = std::get_if<Refusal>(&reply)) {
    reply = failed(Status::error, plugin_path_ + ": " + refusal->reason);
  }
  Outcome outcome = std::get<Outcome>(std::move(reply));
  // Faulty code may have damaged the heap, or left the CUDA context with a sticky error.
  if (is_fault(outcome.status)) process_.reset();
  return outcome;
}

Reply WorkerClient::ask(Request request, const Tick& tick) {
  if (session_) return session_->answer(request);
  Stopwatch watch;
  const auto keep_waiting = [&] {
    throw_if_interrupted();
    // This is asked ten times a second, so after a longer gap the job has been suspended.
    constexpr double longest_gap_s = 0.2;
    spent_s_ += std::min(watch.seconds(), longest_gap_s);
    if (tick)
      tick(progress_.stage);  // It may write the result file, which is not the case's fault.
    watch.restart();
    return spent_s_ <= timeout_s_;
  };

  std::string cause;
  std::string shortage;
  try {
    process_->channel().send(wire::encode(request));
    while (const auto message = process_->channel().receive(keep_waiting)) {
      auto reply = wire::decode<Reply>(*message);
      if (const auto* use = std::get_if<FileUse>(&reply)) {
        process_->channel().send(options_.check_file(*use));
        continue;
      }
      if (!std::holds_alternative<Progress>(reply)) return reply;
      progress_ = std::get<Progress>(std::move(reply));
      if (progress_.stage == sampling_stage) process_->channel().send("");
    }
  } catch (const Interrupted&) {
    process_->kill();
    throw;
  } catch (const OutOfMemory& exhausted) {
    cause = shortage = fmt::format("its results would not fit in memory: {}", exhausted.what());
  } catch (const std::exception& error) {
    cause = fmt::format("the worker's reply could not be read: {}", error.what());
  }

  const Status status = spent_s_ > timeout_s_ ? Status::timeout : Status::crashed;
  if (status == Status::timeout) cause = "over the timeout of " + format_time(timeout_s_);
  if (cause.empty()) cause = process_->finish();
  if (shortage.empty()) shortage = process_->memory_shortage();
  process_->kill();
  process_.reset();
  return shortage.empty() ? failed(status, cause) : failed(Status::error, shortage);
}

Outcome WorkerClient::failed(Status status, const std::string& cause) const {
  Outcome outcome;
  outcome.status = status;
  outcome.message = fmt::format("{} (during {})", cause, progress_.stage);
  outcome.parameters = progress_.parameters;
  outcome.samples_to_repeat = progress_.samples_to_repeat;
  return outcome;
}

}  // namespace assay::host

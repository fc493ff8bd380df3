#include "engine/workers/client.hpp"

#include "common/units.hpp"
#include "protocol/wire.hpp"

#include <assay/support/out_of_memory.hpp>
#include <assay/support/stopwatch.hpp>

namespace assay::host {

WorkerClient::WorkerClient(Context context, WorkerOptions options)
    : context_(std::move(context)), options_(std::move(options)) {
  if (options_.in_process != nullptr)
    in_process_ = options_.in_process(options_.gpu, options_.check_file);
}

Reply WorkerClient::insist(Request request, Stage stage) {
  const auto* asked = std::get_if<DescribePlugin>(&request);
  const Names paths = asked != nullptr ? asked->paths : Names{};
  const double timeout_s = needs_python(paths) ? 600 : 60;  // A script may compile as it loads.
  begin(stage, paths, {}, timeout_s);
  Reply reply = exchange(std::move(request));
  if (const auto* refusal = std::get_if<Refusal>(&reply)) {
    if (refusal->is_not_a_plugin) throw NotAPlugin(refusal->reason);
    fail("{}", refusal->reason);
  }
  if (const auto* lost = std::get_if<Outcome>(&reply)) fail("{}", lost->message);
  return reply;
}

std::string WorkerClient::compile(const KernelJob& job, double timeout_s) try {
  begin(Stage::compiling, {}, {}, timeout_s);
  const Reply reply = exchange(CompileKernel{job});
  if (const auto* refusal = std::get_if<Refusal>(&reply)) return refusal->reason;
  const auto* lost = std::get_if<Outcome>(&reply);
  if (lost == nullptr) return {};
  if (lost->status == Status::timeout)
    return "over the compile_timeout of " + format_time(timeout_s);
  return lost->message.substr(0, lost->message.rfind(" (during "));
} catch (const std::system_error& error) {
  return error.what();
}

Outcome WorkerClient::run(const RunCase& request, const Tick& tick) {
  return std::get<Outcome>(start(request, tick));
}

WorkerClient::Pause WorkerClient::start(const RunCase& request, const Tick& tick) {
  plugin_path_ = request.paths.at(0);
  begin(Stage::start_up, request.paths, request.current.parameters, request.measure.timeout_s);
  ++cases_in_worker_;
  return settle(exchange(request, tick));
}

WorkerClient::Pause WorkerClient::resume(const Turn& turn, const Tick& tick) {
  process_->thaw();
  return settle(exchange(turn, tick));
}

bool WorkerClient::close() {
  if (!process_) return true;
  process_->finish();
  const bool clean = process_->exited_cleanly();
  process_.reset();
  return clean;
}

void WorkerClient::begin(Stage stage, const Names& paths, const std::vector<Value>& parameters,
                         double timeout_s) {
  if (context_.stop.stop_requested()) throw Stopped();
  const bool in_python = needs_python(paths);
  if (process_ && (process_->has_ended() || (in_python && !process_->is_in_python())))
    process_.reset();
  if (!process_ && (in_python || !in_process_)) {
    process_.emplace(context_, options_, in_python);
    cases_in_worker_ = 0;
  }
  if (process_) {
    process_->progress().set({stage});
    process_->progress().samples_to_repeat = 0;
  }
  parameters_ = parameters;
  timeout_s_ = in_process_ ? INFINITY : timeout_s;
  spent_s_ = 0;
}

WorkerClient::Pause WorkerClient::settle(Reply reply) {
  if (auto* waiting = std::get_if<Waiting>(&reply)) {
    process_->freeze(static_cast<pid_t>(waiting->process));
    return std::move(*waiting);
  }
  if (const auto* refusal = std::get_if<Refusal>(&reply))
    reply = failed(Status::error, plugin_path_ + ": " + refusal->reason);
  Outcome outcome = std::get<Outcome>(std::move(reply));
  // Faulty code may have damaged the heap, or left the CUDA context with a sticky error.
  if (is_fault(outcome.status) ? !outcome.spares_worker : outcome.spends_worker) process_.reset();
  return outcome;
}

Reply WorkerClient::exchange(Request request, const Tick& tick) {
  if (!process_) return in_process_(request);
  Stopwatch watch;
  const auto keep_waiting = [&] {
    if (context_.stop.stop_requested()) throw Stopped();
    // This is asked ten times a second, so after a longer gap the job has been suspended.
    constexpr double longest_gap_s = 0.2;
    spent_s_ += std::min(watch.seconds(), longest_gap_s);
    Progress& progress = process_->progress();
    progress.runner_is_busy = true;
    if (tick) tick(progress.at());  // It may write the result file, which is not the case's fault.
    progress.runner_is_busy = false;
    watch.restart();
    return spent_s_ <= timeout_s_;
  };

  std::string cause;
  std::string shortage;
  try {
    const std::stop_callback wake(context_.stop, [&] { process_->channel().interrupt(); });
    process_->channel().send(wire::encode(request));
    while (const auto message = process_->channel().receive(keep_waiting)) {
      auto reply = wire::decode<Reply>(*message);
      if (const auto* use = std::get_if<FileUse>(&reply)) {
        process_->channel().send(options_.check_file(*use));
        continue;
      }
      if (!std::holds_alternative<Parameters>(reply)) return reply;
      parameters_ = std::get<Parameters>(std::move(reply)).values;
    }
    if (context_.stop.stop_requested()) throw Stopped();
  } catch (const Stopped&) {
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
  Outcome outcome = shortage.empty() ? failed(status, cause) : failed(Status::error, shortage);
  process_.reset();
  return outcome;
}

Outcome WorkerClient::failed(Status status, const std::string& cause) const {
  Outcome outcome;
  outcome.status = status;
  outcome.parameters = parameters_;
  const Position at = process_ ? process_->progress().at() : Position{};
  outcome.message = fmt::format("{} (during {})", cause, position_text(at));
  if (process_) outcome.samples_to_repeat = process_->progress().samples_to_repeat;
  return outcome;
}

void require_gpu(const Context& context, const PluginInfo& plugin, int device) {
  try {
    WorkerClient(context, {.gpu = device}).ask<GpuInfo>(DescribeGpu{}, Stage::opening_gpu);
  } catch (const std::runtime_error& error) {
    fail("--require-gpu: {}", error.what());
  }
  if (std::ranges::none_of(plugin.variants, &VariantInfo::on_gpu))
    fail("--require-gpu: {} has no CUDA variants here (building them needs nvcc)", plugin.name);
}

void refuse_lost_gpu(const std::string& message) {
  if (message.starts_with(no_gpu_message)) fail("--require-gpu: {}", message);
}

}  // namespace assay::host

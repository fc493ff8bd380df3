#include "worker/serve.hpp"

#include "common/wire.hpp"
#include "worker/channel.hpp"
#include "worker/keeper.hpp"
#include "worker/session.hpp"

#include <assay/failure.hpp>

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

namespace assay::host {

int serve_requests(int gpu_ordinal) {
  if (fcntl(worker_socket, F_SETFD, FD_CLOEXEC) != 0) {
    throw Error(worker_command, " is for the runner's own use");
  }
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
    had_fault |= outcome != nullptr && is_fault(outcome->status);
    channel.send(wire::encode(reply));
  };
  const auto report = [&](const Progress& progress) {
    send(progress);
    if (progress.stage == sampling_stage) channel.receive();
  };
  const auto await_turn = [&](Waiting waiting) {
    waiting.process = getpid();
    send(waiting);
    const auto message = channel.receive();
    if (!message) throw Error("the runner has gone");
    return std::get<Turn>(wire::decode<Request>(*message));
  };
  const auto check_file = [&](const FileUse& use) {
    send(use);
    return channel.receive().value_or("the runner has gone");
  };
  Session session(gpu_ordinal, report, check_file, await_turn);
  while (const auto message = channel.receive()) {
    try {
      send(session.answer(wire::decode<Request>(*message)));
    } catch (const std::bad_alloc& exhausted) {
      send(Refusal{std::string("its results would not fit in memory: ") + exhausted.what()});
    }
  }
  if (has_keeper && !had_fault) spare_started_programs();
  return 0;
}

}  // namespace assay::host

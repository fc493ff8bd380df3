#include "worker/keeper.hpp"

#include "common/system.hpp"
#include "protocol/messages.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace assay::host {
namespace {

int spare_signal() {
  return end_worker_signal() + 1;
}

// Their children become ours as they die.
void kill_descendants() {
  for (bool has_killed = true; has_killed && waitpid(-1, nullptr, WNOHANG) >= 0;) {
    has_killed = false;
    for (const fs::path& process : fs::directory_iterator("/proc")) {
      const auto id = static_cast<pid_t>(std::strtol(process.filename().c_str(), nullptr, 10));
      if (id <= 0 || read_proc_stat(process).parent != getpid() || kill(id, SIGKILL) != 0) continue;
      waitpid(id, nullptr, 0);
      has_killed = true;
    }
  }
}

int await_worker(pid_t worker, const sigset_t& signals) {
  for (;;) {
    if (sigwaitinfo(&signals, nullptr) == end_worker_signal()) kill(worker, SIGKILL);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
      if (ended == worker) return status;
  }
}

[[noreturn]] void end_like(int status) {
  if (WIFSIGNALED(status)) {
    prctl(PR_SET_DUMPABLE, 0);  // The worker's core is the one that is wanted.
    std::signal(WTERMSIG(status), SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

}  // namespace

void start_keeper(int socket) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, end_worker_signal());
  sigset_t blocked = signals;
  sigaddset(&blocked, spare_signal());
  sigaddset(&blocked, SIGQUIT);
  sigset_t before;
  sigprocmask(SIG_BLOCK, &blocked, &before);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, end_worker_signal());
  const pid_t keeper = getpid();
  const pid_t worker = fork();
  if (worker < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (worker == 0) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != keeper) _exit(1);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return;
  }
  prctl(PR_SET_NAME, "runner-keeper");
  close(socket);
  const int status = await_worker(worker, signals);
  sigset_t pending;
  sigpending(&pending);
  if (status != 0 || sigismember(&pending, spare_signal()) == 0) kill_descendants();
  end_like(status);
}

void spare_started_programs() {
  kill(getppid(), spare_signal());
}

}  // namespace assay::host

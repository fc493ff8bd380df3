#include "schedule/worker_process.hpp"

#include "common/system.hpp"
#include "schedule/interrupt.hpp"
#include "worker/keeper.hpp"
#include "worker/protocol.hpp"

#include <assay/support/available_memory.hpp>
#include <assay/support/stopwatch.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>

#if !__GLIBC_PREREQ(2, 32)
extern "C" const char* const sys_sigabbrev[];  // Exported, but in no header.
#endif

namespace assay::host {
namespace {

[[noreturn]] void become_worker(pid_t parent, int socket, const WorkerOptions& options) {
  ignore_interrupts();
  // The parent may have died before the request to follow it took effect.
  const bool ready = prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
                     dup2(socket, worker_socket) >= 0 && fcntl(worker_socket, F_SETFD, 0) == 0 &&
                     (options.keeps_stdout || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0);
  for (const auto& [name, value] : options.environment) setenv(name.c_str(), value.c_str(), 1);
  std::signal(end_worker_signal(), SIG_DFL);
  const bool direct = options.launcher.empty();
  Names words = options.launcher;
  words.insert(words.end(), {direct ? "runner" : own_executable().string(), worker_command,
                             std::to_string(options.gpu)});
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // A launcher leads a process group, so that what it starts can be killed with it.
  if (ready && (direct || setpgid(0, 0) == 0)) {
    execv(direct ? "/proc/self/exe" : arguments[0], arguments.data());
  }
  std::perror("runner: cannot start a worker");
  _exit(127);
}

std::int64_t count_oom_kills() {
  std::ifstream counters("/proc/vmstat");
  std::string name;
  for (std::int64_t count = 0; counters >> name >> count;) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

[[noreturn]] void fail_to_start() {
  throw std::system_error(errno, std::generic_category(), "cannot start a worker");
}

}  // namespace

WorkerProcess::WorkerProcess(const WorkerOptions& options)
    : has_launcher_(!options.launcher.empty()), oom_kills_(count_oom_kills()) {
  std::signal(SIGCHLD, SIG_DFL);  // If inherited as ignored, a child's status would be lost.
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) fail_to_start();
  channel_.emplace(sockets[0]);
  const Channel childs_end(sockets[1]);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) fail_to_start();
  if (pid_ == 0) become_worker(parent, childs_end.socket(), options);
}

WorkerProcess::~WorkerProcess() {
  finish();
}

bool WorkerProcess::has_ended() {
  int status = 0;
  if (!wait_status_ && wait4(pid_, &status, WNOHANG, &usage_) == pid_) wait_status_ = status;
  return wait_status_.has_value();
}

void WorkerProcess::freeze(pid_t worker) {
  if (!has_ended() && ::kill(worker, SIGSTOP) == 0) frozen_ = worker;
}

// A needless SIGCONT cancels the stop that a tracer waits for, as LeakSanitizer's does at exit.
void WorkerProcess::thaw() {
  if (const pid_t worker = std::exchange(frozen_, 0); worker > 0 && !has_ended())
    ::kill(worker, SIGCONT);
}

void WorkerProcess::kill() {
  if (has_ended()) return;
  if (!has_launcher_) {
    ::kill(pid_, end_worker_signal());
    ::kill(pid_, SIGCONT);
  } else if (::kill(-pid_, SIGKILL) != 0) {
    ::kill(pid_, SIGKILL);
  }
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  wait_status_ = status;
}

std::string WorkerProcess::memory_shortage() const {
  const bool was_killed =
      wait_status_ && WIFSIGNALED(*wait_status_) && WTERMSIG(*wait_status_) == SIGKILL;
  if (!was_killed || usage_.ru_maxrss == 0 || count_oom_kills() == oom_kills_) return {};
  const std::size_t limit =
      std::min(cgroup_memory_limit(), proc_bytes("/proc/meminfo", "MemTotal:", 0));
  return fmt::format("out of host memory: the kernel killed the worker at {} MiB, of {} MiB in all",
                     usage_.ru_maxrss >> 10, limit >> 20);
}

std::string WorkerProcess::finish() {
  const double grace_s = has_launcher_ ? 60 : 5;
  thaw();
  channel_.reset();
  for (const Stopwatch watch; !has_ended() && watch.seconds() < grace_s;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill();
  const int status = wait_status_.value_or(0);
  if (WIFEXITED(status))
    return fmt::format("the worker exited with status {}", WEXITSTATUS(status));
  const int signal = WTERMSIG(status);
#if __GLIBC_PREREQ(2, 32)
  const char* name = sigabbrev_np(signal);
#else
  const char* name = signal < SIGRTMIN ? sys_sigabbrev[signal] : nullptr;
#endif
  return fmt::format("the worker died of SIG{} ({}{})",
                     name != nullptr ? name : std::to_string(signal), strsignal(signal),
                     signal == SIGKILL ? ", perhaps for lack of memory" : "");
}

}  // namespace assay::host

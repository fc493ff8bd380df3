#include "engine/workers/process.hpp"

#include "engine/workers/python.hpp"

#include <assay/support/available_memory.hpp>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#if !__GLIBC_PREREQ(2, 32)
extern "C" const char* const sys_sigabbrev[];  // Exported, but in no header.
#endif

namespace assay::host {
namespace {

constexpr int cannot_start = 127;  // As in a shell.

Names environment_with(const Environment& added) {
  Names entries;
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!added.contains(split(*entry, '=')[0])) entries.emplace_back(*entry);
  return entries;
}

// Other threads may have held any lock at the fork, so this makes only system calls.
[[noreturn]] void become_worker(pid_t parent, int socket, int progress,
                                const WorkerOptions& options, const char* program, char** arguments,
                                char** variables) {
  // The runner alone decides to stop a worker.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  std::signal(end_worker_signal(), SIG_DFL);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  // The parent may have died before the request to follow it took effect.
  const bool ready = prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
                     fcntl(progress, F_SETFD, 0) == 0 && dup2(socket, worker_socket) >= 0 &&
                     fcntl(worker_socket, F_SETFD, 0) == 0 &&
                     (options.keeps_stdout || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0);
  // A launcher leads a process group, so that what it starts can be killed with it.
  if (ready && (options.launcher.empty() || setpgid(0, 0) == 0))
    execve(program, arguments, variables);
  _exit(cannot_start);
}

std::int64_t count_oom_kills() {
  std::ifstream counters("/proc/vmstat");
  std::string name;
  for (std::int64_t count = 0; counters >> name >> count;)
    if (name == "oom_kill") return count;
  return 0;
}

[[noreturn]] void fail_to_start(int cause) {
  throw std::system_error(cause, std::generic_category(), "cannot start a worker");
}

}  // namespace

WorkerProcess::WorkerProcess(const Context& context, const WorkerOptions& options, bool in_python)
    : has_launcher_(!options.launcher.empty()),
      in_python_(in_python),
      oom_kills_(count_oom_kills()) {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) fail_to_start(errno);
  channel_.emplace(sockets[0]);
  const Descriptor childs_end(sockets[1]);
  const Descriptor page(
      fcntl(Descriptor(memfd_create("progress", MFD_CLOEXEC)), F_DUPFD_CLOEXEC, worker_socket + 1));
  if (ftruncate(page, sizeof(Progress)) != 0) fail_to_start(errno);
  progress_ = map_progress(page);
  Names words = options.launcher;
  append(words, in_python ? python_worker_command(context)
                          : Names{has_launcher_ ? context.executable().string() : "runner",
                                  worker_command});
  append(words, {std::to_string(options.gpu), std::to_string(int{page})});
  // This link still leads to the program after a rebuild has replaced its file.
  const std::string runner = context.runner.empty() ? "/proc/self/exe" : context.runner;
  const std::string program = has_launcher_ || in_python ? words[0] : runner;
  Names variables = environment_with(options.environment);
  std::vector<char*> arguments = pointers_to(words);
  std::vector<char*> entries = pointers_to(variables);

  // The signal for a parent's death comes when the thread that forked ends. So a thread of its own
  // forks, and lasts as long as the child.
  std::promise<pid_t> forked;
  std::future<pid_t> child = forked.get_future();
  parent_thread_ =
      std::async(std::launch::async, [&, parent = getpid(), forked = std::move(forked)]() mutable {
        const pid_t pid = fork();
        if (pid == 0)
          become_worker(parent, childs_end, page, options, program.c_str(), arguments.data(),
                        entries.data());
        forked.set_value(pid > 0 ? pid : -errno);
        for (siginfo_t ended{};
             pid > 0 && waitid(P_PID, pid, &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR;) {
        }
      });
  pid_ = child.get();
  if (pid_ < 0) fail_to_start(-pid_);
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
  thaw();
  channel_.reset();
  parent_thread_.wait_for(std::chrono::seconds(has_launcher_ ? 60 : 5));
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

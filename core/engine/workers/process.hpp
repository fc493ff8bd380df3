#pragma once

#include "engine/context.hpp"
#include "protocol/channel.hpp"

#include <sys/resource.h>
#include <sys/types.h>

#include <future>
#include <map>

namespace assay::host {

using Environment = std::map<std::string, std::string>;

struct WorkerOptions {
  int gpu = 0;
  bool keeps_stdout = false;  // Otherwise what plugins print goes to stderr, clear of the results.
  MakeAnswerer in_process = nullptr;  // No worker at all: no timeout, and no surviving a crash.
  Names launcher = {};                // A program and its options, which is to start the worker.
  Environment environment = {};       // Beyond the runner's.
  FileCheck check_file = [](const FileUse&) { return std::string(); };
};

// A child that runs the runner, or Python, as a worker. It dies with this process, however that
// ends. Unless it has a launcher, the child is the worker's keeper, which passes on how it ended.
class WorkerProcess {
 public:
  WorkerProcess(const Context& context, const WorkerOptions& options, bool in_python);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  const Channel& channel() const { return *channel_; }
  Progress& progress() const { return *progress_; }

  bool is_in_python() const { return in_python_; }
  bool has_ended();
  void kill();
  // While frozen it uses no CPU, not even in threads that spin when idle.
  void freeze(pid_t worker);
  void thaw();
  // Gives it a few seconds to exit, kills it if it has not, and says how it ended.
  std::string finish();
  // With the sizes, if that is why it ended; otherwise empty.
  std::string memory_shortage() const;
  bool exited_cleanly() const { return wait_status_ == 0; }

 private:
  bool has_launcher_;
  bool in_python_;
  pid_t frozen_ = 0;
  std::int64_t oom_kills_;  // On this machine, before it started.
  rusage usage_{};
  std::optional<Channel> channel_;
  std::shared_ptr<Progress> progress_;
  pid_t pid_ = -1;
  std::optional<int> wait_status_;
  std::future<void> parent_thread_;  // Ready once the child has ended.
};

}  // namespace assay::host

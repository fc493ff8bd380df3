#pragma once

#include "worker/channel.hpp"

#include <sys/types.h>

#include <optional>
#include <string>

namespace assay::host {

struct WorkerOptions {
  int gpu = 0;
  bool keeps_stdout = false;  // Otherwise what plugins print goes to stderr, clear of the results.
};

// A child that runs this executable as a worker. It dies with its parent, however that ends.
class WorkerProcess {
 public:
  explicit WorkerProcess(const WorkerOptions& options);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  const Channel& channel() const { return *channel_; }
  bool has_ended();
  void kill();
  // Gives it a few seconds to exit, kills it if it has not, and says how it ended.
  std::string finish();

 private:
  std::optional<Channel> channel_;
  pid_t pid_ = -1;
  std::optional<int> wait_status_;
};

}  // namespace assay::host

#pragma once

#include <barrier>
#include <functional>
#include <thread>
#include <vector>

namespace assay::host {

// A thread for each core, to measure the machine with. The calling thread is one of them.
class Team {
 public:
  using Job = std::function<void(int core)>;

  explicit Team(int cores);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  void run(const Job& job);

  struct Best {
    double seconds;
    bool is_undisturbed;
  };
  // The least time of each job. They take turns until each has had some undisturbed runs, or for a
  // second.
  std::vector<Best> time(const std::vector<Job>& jobs);

 private:
  bool take_part(int core);

  int cores_;
  const Job* job_ = nullptr;
  std::barrier<> together_;
  std::vector<std::thread> helpers_;
};

}  // namespace assay::host

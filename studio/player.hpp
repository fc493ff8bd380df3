#pragma once

#include "frame.hpp"
#include "kept_worker.hpp"
#include "settings.hpp"

#include <list>

namespace assay::host {

// Makes one tab's pictures of one plugin. It runs a frame only when it is asked for one, so a slow
// or closed tab piles nothing up.
class Player {
 public:
  Player(const Context& context, int gpu, const PluginInfo& plugin)
      : plugin_(plugin), worker_(context, gpu) {}

  // Beyond a ChosenCase, `asked` has "mostPoints" for each layer, and "restarts".
  Frame next(const Json& asked, const std::stop_token& stop);

  // Ends the worker, and keeps the state of a motion.
  void rest(const std::stop_token& stop);

 private:
  Frame advance(WorkerClient& worker, std::int64_t most_points);
  std::optional<Outcome> begin(WorkerClient& worker, bool carries_on);
  void end_motion(WorkerClient& worker);
  void keep(const std::vector<SavedArray>& state);

  const PluginInfo& plugin_;
  std::unique_ptr<ChosenCase> chosen_;
  Json choice_;  // That it was made from.
  Json in_effect_;
  bool is_waiting_ = false;  // The worker has that case set up.
  std::int64_t steps_a_frame_ = 1;
  std::int64_t step_ = 0;
  // From the latest slow frame or change of settings, for a worker that crashes or is cut short.
  std::vector<FileInput> state_;
  std::list<MemoryFile> state_files_;
  std::int64_t state_step_ = 0;
  KeptWorker worker_;
};

}  // namespace assay::host

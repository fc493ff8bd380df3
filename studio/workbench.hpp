#pragma once

#include "player.hpp"

namespace assay::host {

// One plugin, as one tab has opened it, and its workers. Each call may throw UsageError or Stopped.
class Workbench {
 public:
  // `name` is what the runner finds the plugin by.
  Workbench(const Context& context, int gpu, std::string name, PluginInfo plugin)
      : name(std::move(name)),
        plugin(std::move(plugin)),
        player(context, gpu, this->plugin),
        timer_(context, gpu) {}

  // The proved time of a ChosenCase, or its failure.
  Json measure(const Json& asked, const std::stop_token& stop);
  // Runs it as a tool. Throws FileExists, unless it is asked to "replace".
  Json write_files(const Json& asked, const std::stop_token& stop);

  // Leaves the machine to an experiment.
  void rest(const std::stop_token& stop) {
    player.rest(stop);
    timer_.close();
  }

  const std::string name;
  const PluginInfo plugin;
  Player player;

 private:
  // Apart from the player's, so that cutting a measurement short does not delay a picture.
  KeptWorker timer_;
};

}  // namespace assay::host

// The commands, each given its parsed arguments and returning the exit status.
#pragma once

#include "common/plugin_info.hpp"
#include "experiment/experiment.hpp"
#include "schedule/recorder.hpp"

#include <cstdio>
#include <string>

namespace assay::host {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_interrupted = 130;

// Results go to stdout; main checks once that they arrived.
inline void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
}

struct RunOptions {
  std::string file;
  Overrides overrides;
  Destination destination;
  Names plugin_dirs;
  int device = 0;
  bool dry_run = false;
  std::string command_line;
};
int run_command(const RunOptions& options);

// `arguments` are those after the plugin's name: only the plugin knows how to parse them.
int tool_command(const PluginInfo& plugin, const Names& arguments);

// Every plugin in brief, or the named one in full.
int list_command(const std::string& name, const std::vector<PluginInfo>& plugins);

int show_command(const std::string& file);

}  // namespace assay::host

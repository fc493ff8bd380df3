// The commands, each given its parsed arguments and returning the exit status.
#pragma once

#include "common/plugin_info.hpp"
#include "experiment/experiment.hpp"
#include "schedule/recorder.hpp"

#include <cstdio>
#include <optional>
#include <string>

namespace assay::host {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_interrupted = 130;

// Results go to stdout; main checks once that they arrived.
inline void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
}

// What the commands that run several cases have in common.
struct SweepOptions {
  Overrides overrides;
  Names plugin_dirs;
  int device = 0;
  std::optional<std::int64_t> only_case;
  bool in_process = false;
};

struct RunOptions : SweepOptions {
  std::string file;
  Destination destination;
  bool dry_run = false;
  std::optional<std::string> against;
  double threshold = 0.05;
  std::string command_line;
};
int run_command(const RunOptions& options);

struct CheckOptions : SweepOptions {
  std::string plugin;
  bool sanitize = false;
};
int check_command(const CheckOptions& options);

int new_command(const std::string& name, const std::vector<PluginInfo>& plugins);

// `arguments` are those after the plugin's name: only the plugin knows how to parse them.
int tool_command(const PluginInfo& plugin, const Names& arguments, const Names& plugin_dirs);

// Every plugin in brief, or the named one in full.
int list_command(const std::string& name, const std::vector<PluginInfo>& plugins);

int show_command(const std::string& file);

}  // namespace assay::host

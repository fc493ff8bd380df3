// The commands, each given its parsed arguments and returning the exit status.
#pragma once

#include "common/plugin_info.hpp"
#include "experiment/experiment.hpp"
#include "schedule/destination.hpp"
#include "schedule/shards.hpp"

#include <unistd.h>

#include <cstdio>
#include <optional>
#include <string>

namespace assay::host {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_interrupted = 130;

inline constexpr double default_threshold = 0.05;

// Results go to stdout; main checks once that they arrived.
inline void print(const std::string& text) {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  std::fputs(is_terminal ? printable_lines(text).c_str() : text.c_str(), stdout);
}
inline void print_line(const std::string& text) {
  print(printable(text) + '\n');
}

// What the commands that run several cases have in common.
struct SweepOptions {
  Overrides overrides;
  Names plugin_dirs;
  std::optional<std::int64_t> only_case;
  bool in_process = false;
  bool requires_gpu = false;
};

struct RunOptions : SweepOptions {
  std::string file;
  Destination destination;
  std::vector<int> devices{0};
  Shard shard;
  bool retries = false;
  bool dry_run = false;
  std::optional<std::string> against;
  bool shares_libraries = false;
  double threshold = default_threshold;
  std::string submitted;  // A file that holds snapshot_of some job.
  std::string command_line;
};
int run_command(const RunOptions& options);

struct SubmitOptions : RunOptions {
  std::int64_t shards = 1;
  Names sbatch_options;
};
int submit_command(const SubmitOptions& options);

struct MergeOptions {
  Names parts;
  Destination destination;
};
int merge_command(const MergeOptions& options);

struct CheckOptions : SweepOptions {
  std::string plugin;
  int device = 0;
  bool sanitize = false;
};
int check_command(const CheckOptions& options);

int new_command(const std::string& name, const std::vector<PluginInfo>& plugins);

// `arguments` are those after the plugin's name: only the plugin knows how to parse them.
int tool_command(const PluginInfo& plugin, const Names& arguments, const Names& plugin_dirs);

// Every plugin in brief, or the named one in full.
int list_command(const std::string& name, const std::vector<PluginInfo>& plugins);

enum class Format : std::uint8_t { table, csv, json, markdown };

struct ShowOptions {
  std::string file;
  Format format = Format::table;
  std::optional<std::string> best;
};
int show_command(const ShowOptions& options);

struct CompareOptions {
  std::string old_file;
  std::string new_file;
  Format format = Format::table;
  double threshold = default_threshold;
};
int compare_command(const CompareOptions& options);

// Python parses the arguments, and takes over the process.
int report_command(const Names& arguments);

}  // namespace assay::host

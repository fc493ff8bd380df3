// The commands. Each is given its parsed arguments, calls the engine, prints, and returns the exit
// status.
#pragma once

#include "cli/terminal.hpp"
#include "engine/check/check.hpp"
#include "engine/slurm/submit.hpp"

namespace assay::host {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_interrupted = 130;

// This program as it was called, and these arguments, quoted for a shell.
inline std::string own_command(const Names& arguments) {
  return shell_quoted(program_invocation_name) + " " + shell_command(arguments);
}

struct RunArguments : RunOptions {
  bool dry_run = false;
};
int run_command(Terminal& terminal, const RunArguments& options);

struct SubmitArguments : SubmitOptions {
  bool dry_run = false;
};
int submit_command(Terminal& terminal, const SubmitArguments& options);

int check_command(Terminal& terminal, const CheckOptions& options);

// `arguments` are those after the plugin's name: only the plugin knows how to parse them.
int tool_command(Terminal& terminal, const PluginInfo& plugin, const Names& arguments,
                 const Names& plugin_dirs);

// Every plugin in brief, or the named one in full.
int list_command(Terminal& terminal, const std::string& name, const Names& plugin_dirs);
int new_command(Terminal& terminal, const std::string& name, const Names& plugin_dirs);

struct MergeOptions {
  Names parts;
  Destination destination;
};
int merge_command(Terminal& terminal, const MergeOptions& options);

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
int report_command(Terminal& terminal, const Names& arguments);

}  // namespace assay::host

// The commands. Each is given its parsed arguments, calls the engine, prints, and returns the exit
// status.
#pragma once

#include "cli/terminal.hpp"
#include "engine/check/check.hpp"
#include "engine/slurm/submit.hpp"

#include <map>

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

// `arguments` are those after the plugin's name or file: only the plugin knows how to parse them.
int tool_command(Terminal& terminal, const std::string& name, const PluginInfo& plugin,
                 const Names& arguments, const Names& plugin_dirs);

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
  Names best;
  std::size_t top = 0;
  bool kernels = false;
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

// Likewise the studio's program.
int studio_command(Terminal& terminal, const Names& arguments, const Names& plugin_dirs);

// The grammar of each command. All throw UsageError, or HelpRequested.
struct HelpRequested {
  std::string text;
};

RunArguments parse_run_arguments(const Names& arguments);
SubmitArguments parse_submit_arguments(const Names& arguments, const Names& plugin_dirs);
MergeOptions parse_merge_arguments(const Names& arguments);
CheckOptions parse_check_arguments(const Names& arguments, const Names& plugin_dirs);

std::string parse_new_arguments(const Names& arguments);
std::string parse_list_arguments(const Names& arguments);
ShowOptions parse_show_arguments(const Names& arguments);
CompareOptions parse_compare_arguments(const Names& arguments);

struct ToolArguments {
  std::map<std::string, std::string> values;  // Parameters and the seed, still as text.
  Names positionals;
  int device = 0;
  MakeAnswerer in_process = nullptr;
  bool requires_gpu = false;
  bool help = false;
};
ToolArguments parse_tool_arguments(const PluginInfo& plugin, const Names& arguments);

// Only --plugin-dir, which may come anywhere and is needed before a tool's flags are known.
struct PluginDirs {
  Names folders;
  Names others;
};
PluginDirs take_plugin_dirs(const Names& arguments);

}  // namespace assay::host

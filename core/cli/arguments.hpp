// The grammar of each command. All throw UsageError, or HelpRequested.
#pragma once

#include "cli/commands.hpp"

#include <map>
#include <string>

namespace assay::host {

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

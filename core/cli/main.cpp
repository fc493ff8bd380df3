#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "common/build_info.hpp"
#include "common/reserved.hpp"
#include "results/result_file.hpp"
#include "schedule/catalog.hpp"
#include "schedule/interrupt.hpp"
#include "worker/protocol.hpp"
#include "worker/serve.hpp"

#include <assay/abi.h>

#include <cerrno>
#include <cstring>

namespace assay::host {
namespace {

std::string take_first(Names& words) {
  if (words.empty()) return {};
  std::string first = std::move(words.front());
  words.erase(words.begin());
  return first;
}

int version_command() {
  const std::string commit = build_info::commit;
  print(fmt::format("Assay runner {}{}, plugin ABI {}, result format {}\n", build_info::version,
                    commit.empty() ? "" : " (" + commit + ")", ASSAY_ABI_VERSION, format_version));
  return 0;
}

int dispatch(const Names& arguments) {
  auto [folders, words] = take_plugin_dirs(arguments);
  const std::string first = take_first(words);
  if (first == worker_command) return serve_requests(std::stoi(take_first(words)));
  if (first == "--version") return version_command();
  if (first == "show") return show_command(parse_show_arguments(words));
  if (first == "compare") return compare_command(parse_compare_arguments(words));
  if (first == "report") return report_command(words);
  if (first == "merge") return merge_command(parse_merge_arguments(words));
  if (first == "submit") return submit_command(parse_submit_arguments(words, folders));
  if (first == "list") return list_command(parse_list_arguments(words), find_plugins(folders));
  if (first == "new") return new_command(parse_new_arguments(words), find_plugins(folders));
  if (first == "check") return check_command(parse_check_arguments(words, folders));
  if (!is_identifier(first)) return run_command(parse_run_arguments(arguments));

  const bool long_form = first == "tool";
  const std::string name = long_form ? take_first(words) : first;
  if (!is_identifier(name))
    throw UsageError("usage: runner tool PLUGIN [VARIANT] [--PARAM VALUE]...");
  const std::vector<PluginInfo> plugins = find_plugins(folders);
  if (const PluginInfo* plugin = find_named(plugins, name))
    return tool_command(*plugin, words, folders);
  Names known = names_of(plugins);
  if (long_form) throw UsageError(unknown_name("plugin", name, known));
  if (std::filesystem::is_regular_file(name)) return run_command(parse_run_arguments(arguments));
  known.insert(known.end(), command_names.begin(), command_names.end());
  throw UsageError(unknown_name("plugin or command", name, known));
}

int run_main(const Names& arguments) {
  try {
    return dispatch(arguments);
  } catch (const HelpRequested& help) {
    print(help.text);
    return 0;
  } catch (const Interrupted&) {
    return exit_interrupted;
  } catch (const UsageError& error) {
    notice(error.what());
    return exit_usage;
  } catch (const std::exception& error) {
    notice(error.what());
    return exit_failure;
  }
}

}  // namespace
}  // namespace assay::host

int main(int argc, char** argv) {
  using namespace assay::host;
  const int status = run_main({argv + 1, argv + argc});
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && errno != EPIPE) {
    notice(std::string("cannot write to standard output: ") + std::strerror(errno));
    return status == 0 ? exit_failure : status;
  }
  return status;
}

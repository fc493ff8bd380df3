#include "cli/commands.hpp"
#include "common/build_info.hpp"
#include "engine/plugins/catalog.hpp"
#include "store/result_file.hpp"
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

int prefix_command(Terminal& terminal) {
  print(terminal.context().prefix().string() + '\n');
  return 0;
}

// Turns `--device 0 cuckoo` into `cuckoo --device 0`. Other flags belong to a command or a plugin,
// and whether they take a value is not known before that is.
void put_name_first(Names& words, bool may_be_file = false) {
  auto name = words.begin();
  while (name != words.end()) {
    if ((*name == "--device" || *name == "--seed") && name + 1 != words.end())
      name += 2;
    else if (name->starts_with("--device=") || name->starts_with("--seed=") ||
             *name == "--require-gpu" || *name == "--in-process")
      ++name;
    else
      break;
  }
  if (name == words.end()) return;
  if (is_identifier(*name) || (may_be_file && is_plugin_file(*name)))
    std::rotate(words.begin(), name, name + 1);
}

int dispatch(Terminal& terminal, const Names& arguments) {
  auto [folders, words] = take_plugin_dirs(arguments);
  put_name_first(words);
  const std::string first = take_first(words);
  if (first == worker_command && words.size() == 2)
    return serve_requests(std::stoi(words.at(0)), std::stoi(words.at(1)));
  if (first == "--version") return version_command();
  if (first == "--prefix") return prefix_command(terminal);
  if (first == "show") return show_command(parse_show_arguments(words));
  if (first == "compare") return compare_command(parse_compare_arguments(words));
  if (first == "report") return report_command(terminal, words);
  if (first == "studio") return studio_command(terminal, words, folders);
  if (first == "merge") return merge_command(terminal, parse_merge_arguments(words));
  if (first == "submit") return submit_command(terminal, parse_submit_arguments(words, folders));
  if (first == "list") return list_command(terminal, parse_list_arguments(words), folders);
  if (first == "new") return new_command(terminal, parse_new_arguments(words), folders);
  if (first == "check") return check_command(terminal, parse_check_arguments(words, folders));
  if (!is_identifier(first)) return run_command(terminal, parse_run_arguments(arguments));

  const bool long_form = first == "tool";
  if (long_form) put_name_first(words, true);
  const std::string name = long_form ? take_first(words) : first;
  if (!is_identifier(name) && !is_plugin_file(name))
    throw UsageError("usage: runner tool PLUGIN [VARIANT] [--PARAM VALUE]...");
  std::optional<Catalog> catalog(std::in_place, terminal.context(), folders);
  if (const std::string script = catalog->script_of(name); !script.empty() && !long_form) {
    catalog.reset();
    if (contains(words, "--help") || contains(words, "-h"))
      return list_command(terminal, name, folders);
    Names same = arguments;
    *std::ranges::find(same, name) = script;
    RunArguments options = parse_run_arguments(same);
    options.command_line = "runner " + shell_command(arguments);
    return run_command(terminal, options);
  }
  const std::optional<PluginInfo> plugin = catalog->find(name);
  Names known = catalog->names();
  catalog.reset();  // With its worker.
  if (plugin) return tool_command(terminal, name, *plugin, words, folders);
  std::erase(known, name);
  if (long_form) throw UsageError(unknown_name("plugin", name, known));
  if (fs::is_regular_file(name)) return run_command(terminal, parse_run_arguments(arguments));
  known.insert(known.end(), command_names.begin(), command_names.end());
  known.emplace_back("studio");  // Not reserved, since plugins of this name have always loaded.
  throw UsageError(unknown_name("plugin or command", name, known));
}

int run_main(const Names& arguments) {
  std::signal(SIGCHLD, SIG_DFL);  // If inherited as ignored, a worker's status would be lost.
  try {
    Terminal terminal;
    return dispatch(terminal, arguments);
  } catch (const HelpRequested& help) {
    print(help.text);
    return 0;
  } catch (const Stopped&) {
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

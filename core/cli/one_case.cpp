#include "cli/one_case.hpp"

#include <cerrno>

namespace assay::host {

void select_case(std::vector<Case>& cases, const SweepOptions& options) {
  const std::size_t last = cases.size() - 1;
  if (options.only_case) {
    std::erase_if(cases, [&](const Case& current) { return current.number != *options.only_case; });
    if (cases.empty())
      fail<UsageError>("--case: there is no case {}; they are 0 to {}", *options.only_case, last);
  }
  if (options.in_process && cases.size() > 1) {
    fail<UsageError>("--in-process runs one case; choose from 0 to {} with --case", last);
  }
}

std::string own_command(const Names& arguments) {
  std::string command = shell_quoted(program_invocation_name);
  for (const std::string& word : arguments) command += " " + shell_quoted(word);
  return command;
}

void add_debug_hint(Outcome& outcome, const Names& subject, const SweepOptions& options,
                    const Case& current) {
  if (!is_fault(outcome.status) || options.in_process) return;
  Names words = subject;
  const auto add_each = [&](const char* flag, const Names& values) {
    for (const std::string& value : values) words.insert(words.end(), {flag, value});
  };
  if (options.overrides.quick) words.emplace_back("--quick");
  add_each("--variant", options.overrides.variants);
  add_each("--set", options.overrides.assignments);
  add_each("--plugin-dir", options.plugin_dirs);
  if (options.device != 0) add_each("--device", {std::to_string(options.device)});
  words.insert(words.end(), {"--case", std::to_string(current.number), "--in-process"});
  outcome.message.append(debug_hint).append(valid_utf8(own_command(words)));
}

}  // namespace assay::host

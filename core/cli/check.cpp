#include "cli/commands.hpp"
#include "views/view.hpp"

namespace assay::host {
namespace {

Names row_of(const VariantCheck& found) {
  Names counts;
  if (!found.passed.empty()) counts.push_back(fmt::format("{} ok", found.passed.size()));
  for (const auto& [status, count] : found.declined)
    counts.push_back(fmt::format("{} {}", count, status_name(status)));
  if (!found.failure.empty()) return {found.variant, "FAILED", join(counts)};
  if (found.passed.empty())
    return {found.variant, "not checked", join(counts) + ": " + printable(found.reason)};
  return {found.variant, "passed",
          join(counts) + (found.sanitized ? "; clean under compute-sanitizer" : "")};
}

// A case is named by its variant, and the parameters that are not at their defaults.
std::string failure_of(const PluginInfo& plugin, const VariantCheck& found) {
  std::string text = found.failure;
  if (const auto& current = found.failed_case) {
    Case usual;
    for (const ParameterInfo& parameter : plugin.parameters)
      usual.parameters.push_back(parameter.default_value);
    text = fmt::format("case {}, {}: {}", current->number,
                       CaseLabels(plugin, std::array{*current, usual}).label(*current), text);
  }
  return replace_all(printable(text), debug_hint, "\n  to debug: ");
}

}  // namespace

int check_command(Terminal& terminal, const CheckOptions& options) {
  if (options.in_process == nullptr) terminal.catch_interrupts();
  const auto [plugin, variants] = check_plugin(terminal.context(), options);
  std::vector<Names> rows;
  Names failures;
  std::size_t passed = 0;
  bool sanitized = false;
  for (const VariantCheck& found : variants) {
    std::fputs(found.sanitizer_report.c_str(), stderr);
    rows.push_back(row_of(found));
    if (!found.failure.empty()) failures.push_back(failure_of(plugin, found));
    passed += found.passed.size();
    sanitized |= found.sanitized;
  }
  print(align_columns(rows));
  if (!failures.empty()) print("\n" + join(failures, "\n") + "\n");
  const char* shortfall = !failures.empty() ? "FAILED"
                          : passed == 0     ? "no case could be checked"
                          : options.sanitize && !sanitized
                              ? "no CUDA case could run, so nothing was sanitized"
                              : nullptr;
  print(fmt::format("\n{}: {}\n", plugin.name, shortfall != nullptr ? shortfall : "passed"));
  return shortfall != nullptr ? exit_failure : 0;
}

}  // namespace assay::host

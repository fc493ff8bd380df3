#include "engine/plan/options.hpp"

namespace assay::host {

void select_case(std::vector<Case>& cases, const CaseOptions& options) {
  const std::size_t last = cases.size() - 1;
  if (options.only_case) {
    std::erase_if(cases, [&](const Case& current) { return current.number != *options.only_case; });
    if (cases.empty())
      fail<UsageError>("--case: there is no case {}; they are 0 to {}", *options.only_case, last);
  }
  if (options.in_process != nullptr && cases.size() > 1)
    fail<UsageError>("--in-process runs one case; choose from 0 to {} with --case", last);
}

Names flags_that_choose_cases(const CaseOptions& options) {
  Names words = options.overrides.positionals;
  const auto add_each = [&](const char* flag, const Names& values) {
    for (const std::string& value : values) words.insert(words.end(), {flag, value});
  };
  if (options.overrides.quick) words.emplace_back("--quick");
  if (options.overrides.explains) words.emplace_back("--explain");
  add_each("--variant", options.overrides.variants);
  add_each("--set", options.overrides.assignments);
  add_each("--plugin-dir", options.plugin_dirs);
  return words;
}

void add_debug_hint(Outcome& outcome, const Names& subject, const CaseOptions& options, int device,
                    const Case& current) {
  if (!is_fault(outcome.status) || options.in_process != nullptr) return;
  Names words = flags_that_choose_cases(options);
  words.insert(words.begin(), subject.begin(), subject.end());
  words.insert(words.begin(), options.program);
  if (device != 0) words.insert(words.end(), {"--device", std::to_string(device)});
  // The draws follow from the seed, so taking as many samples again ends on the same one.
  if (const std::int64_t samples = outcome.samples_to_repeat; samples > 0)
    words.insert(words.end(), {"--set", fmt::format("measure.min_samples={}", samples)});
  words.insert(words.end(), {"--case", std::to_string(current.number), "--in-process"});
  outcome.message.append(debug_hint).append(valid_utf8(shell_command(words)));
}

}  // namespace assay::host

#include "compare/files.hpp"

#include "store/builder.hpp"

namespace assay::host {
namespace {

bool is_compared(const std::string& name, const std::string& role) {
  // clang-format off
  constexpr auto needed = std::to_array<std::string_view>({
      "case", "plugin", "variant", "seed", "cache", "status", "message", "median_s", "ci_low_s",
      "ci_high_s", "time_s", "machine", "run_chosen", "run_unset", "run_inputs", "run_input_files",
      "run_throttled_by", "run_other_processes", "run_upper_bound", "run_disturbed_by",
      "run_resolution_s", "run_drift", "run_yardstick_s"});
  // clang-format on
  return role == "parameter" || contains(needed, name);
}

}  // namespace

ComparedFile::ComparedFile(const std::string& path)
    : path(path), results(read_latest(path, is_compared)) {}

FileComparison::FileComparison(const std::string& old_path, const std::string& new_path,
                               double threshold)
    : before(old_path), after(new_path), threshold(threshold) {
  for (const Match& match : match_cases(before.results.cases, after.results.cases)) {
    ComparedCase& one = cases.emplace_back(ComparedCase{match, {}, Verdict::unpaired, {}});
    if (!match.old_row || !match.new_row) {
      one.verdict = match.old_row ? Verdict::only_old : Verdict::only_new;
    } else if (before.is_ok(match.old_row) && !after.is_ok(match.new_row)) {
      one.verdict = Verdict::broken;
    } else if (before.is_ok(match.old_row)) {
      one.changed_inputs =
          after.origins.changed_inputs(*match.new_row, before.origins, *match.old_row);
      if (!one.changed_inputs.empty()) continue;
      one.ratio = compare_times(after.times[*match.new_row], before.times[*match.old_row]);
      one.verdict = judge(one.ratio, threshold);
    }
  }
}

}  // namespace assay::host

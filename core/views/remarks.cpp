#include "views/remarks.hpp"

#include "protocol/outcome.hpp"
#include "store/origins.hpp"

#include <fmt/ranges.h>

#include <set>
#include <span>

namespace assay::host {

void Remarks::add(std::int64_t number, const std::string& text) {
  const std::size_t hint = text.rfind(debug_hint);
  const auto [entry, is_new] = remarks_.try_emplace(text.substr(0, hint));
  if (is_new) order_.push_back(entry->first);
  if (is_new && hint != std::string::npos)
    entry->second.command = text.substr(hint + debug_hint.size());
  entry->second.numbers.push_back(number);
}

Names Remarks::lines() const {
  constexpr std::size_t most_listed = 8;
  Names lines;
  for (const std::string& text : order_) {
    const auto& [numbers, command] = remarks_.at(text);
    const std::size_t count = numbers.size();
    const auto listed = std::span(numbers).first(std::min(count, most_listed));
    const std::string more =
        count > most_listed ? fmt::format(" and {} more", count - most_listed) : "";
    lines.push_back(
        fmt::format("case{} {}{}: {}", count > 1 ? "s" : "", fmt::join(listed, ", "), more, text));
    if (!command.empty()) lines.push_back("  to debug: " + command);
  }
  return lines;
}

std::string bound_warning(const std::string& disturbed_by) {
  return "only an upper bound, since its samples were disturbed by " +
         replace_all(disturbed_by, ",", " and ");
}

Names card_warnings(const std::string& throttled_by, double other_processes) {
  Names warnings;
  if (!throttled_by.empty())
    warnings.push_back("the GPU was throttled: " + replace_all(throttled_by, ",", ", "));
  if (other_processes > 0) warnings.emplace_back("another process was using the GPU");
  return warnings;
}

std::string timer_warning(double error) {
  if (!(error > 1)) return {};
  return fmt::format(
      "on kernels of known duration, the GPU's timer was off by {:.2f} times the "
      "1% or 2 µs allowed",
      error);
}

Names remarks_on(const Results& results, bool with_messages, std::size_t most_messages) {
  const Table& cases = results.cases;
  const auto& numbers = cases.get<Integers>("case");
  const auto& statuses = cases.get<Texts>("status");
  const auto& messages = cases.get<Texts>("message");
  const auto throttled_by = cases.get_or<Texts>("run_throttled_by", "");
  const auto processes = cases.get_or<Reals>("run_other_processes", 0);
  const auto missing = cases.get_or<Texts>("run_missing", "");
  const Integers bounds = upper_bounds(cases);
  Remarks remarks;
  std::set<std::string> seen_statuses;
  std::set<std::string> shown;
  std::size_t left_out = 0;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    if (with_messages && !messages[row].empty()) {
      const std::string text = statuses[row] + ": " + messages[row];
      const std::string cause = text.substr(0, text.rfind(debug_hint));
      // Each status gets one, however many there are of another.
      const bool is_first = seen_statuses.insert(statuses[row]).second;
      if (is_first || shown.size() < most_messages) shown.insert(cause);
      shown.contains(cause) ? remarks.add(numbers[row], text) : void(++left_out);
    }
    if (!missing[row].empty()) remarks.add(numbers[row], "note: " + missing[row]);
    if (bounds[row] != 0)
      remarks.add(numbers[row],
                  "warning: " + bound_warning(cases.get<Texts>("run_disturbed_by")[row]));
    for (const std::string& warning : card_warnings(throttled_by[row], processes[row]))
      remarks.add(numbers[row], "warning: " + warning);
  }
  Names lines = remarks.lines();
  if (left_out > 0)
    lines.push_back(
        fmt::format("{} more with a message; `runner show --format csv` has them all", left_out));
  if (const Mismatch mismatch = Origins(results).among_machines(); mismatch != Mismatch::none) {
    lines.push_back(fmt::format("warning: the cases come from more than one {}",
                                mismatch == Mismatch::builds ? "build of the plugin" : "machine"));
  }
  if (const auto* errors = results.machines.find<Reals>("gpu_timer_error")) {
    const auto off = std::ranges::find_if(*errors, [](double error) { return error > 1; });
    if (off != errors->end()) lines.push_back("warning: " + timer_warning(*off));
  }
  return lines;
}

}  // namespace assay::host

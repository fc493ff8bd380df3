#include "cli/remarks.hpp"

#include "cli/one_case.hpp"
#include "cli/warnings.hpp"

namespace assay::host {
namespace {

class Remarks {
 public:
  // Messages that differ only in their command to debug are one, and the first command stands.
  void add(std::int64_t number, const std::string& text) {
    const std::size_t hint = text.rfind(debug_hint);
    const auto [entry, is_new] = remarks_.try_emplace(text.substr(0, hint));
    if (is_new) order_.push_back(entry->first);
    if (is_new && hint != std::string::npos)
      entry->second.command = text.substr(hint + debug_hint.size());
    entry->second.numbers.push_back(std::to_string(number));
  }

  std::string text() const {
    constexpr std::size_t most_listed = 8;
    std::string text;
    for (const std::string& line : order_) {
      auto [numbers, command] = remarks_.at(line);
      const std::size_t count = numbers.size();
      numbers.resize(std::min(count, most_listed));
      const std::string more =
          count > most_listed ? fmt::format(" and {} more", count - most_listed) : "";
      text += printable(
                  fmt::format("case{} {}{}: {}", count > 1 ? "s" : "", join(numbers), more, line)) +
              '\n';
      if (!command.empty()) text += "  to debug: " + printable(command) + '\n';
    }
    return text;
  }

 private:
  struct Remark {
    Names numbers;
    std::string command;
  };

  Names order_;
  std::map<std::string, Remark> remarks_;
};

}  // namespace

std::string format_remarks(const Results& results) {
  const Table& cases = results.cases;
  const bool has_card = cases.has("run_throttled_by");
  Remarks remarks;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    const std::int64_t number = cases.get<Integers>("case")[row];
    const std::string& message = cases.get<Texts>("message")[row];
    if (!message.empty()) remarks.add(number, cases.get<Texts>("status")[row] + ": " + message);
    if (!has_card) continue;
    for (const std::string& warning : card_warnings(cases.get<Texts>("run_throttled_by")[row],
                                                    cases.get<Reals>("run_other_processes")[row])) {
      remarks.add(number, "warning: " + warning);
    }
  }
  std::string text = remarks.text();
  if (results.machines.has("gpu_timer_error")) {
    const auto& errors = results.machines.get<Reals>("gpu_timer_error");
    const auto off = std::ranges::find_if(errors, [](double error) { return error > 1; });
    if (off != errors.end()) text += "warning: " + timer_warning(*off) + '\n';
  }
  return text.empty() ? text : '\n' + text;
}

}  // namespace assay::host

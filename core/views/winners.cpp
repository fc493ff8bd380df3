#include "views/winners.hpp"

#include "common/units.hpp"
#include "compare/case_times.hpp"
#include "compare/row_keys.hpp"
#include "compare/searches.hpp"
#include "views/view.hpp"

#include <cmath>

namespace assay::host {
namespace {

class WinnerText {
 public:
  explicit WinnerText(const Results& results)
      : results_(results),
        cases_(results.cases),
        objective_(results),
        values_(cases_.get<Reals>(objective_.column)),
        times_(times_of_cases(results)),
        tuned_(split(results.attributes.text("tuned"), ',')) {
    for (const Column& column : cases_.columns) {
      if (is_setting(column) && !contains(tuned_, column.name) && varies(column) &&
          !is_never_chosen(cases_, column))
        others_.push_back(column.name);
    }
  }

  Names of(const SearchRows& search) const {
    const std::size_t any = search.ranked.empty() ? search.all[0] : search.ranked[0];
    const std::string problem = settings(others_, any);
    const std::string subject = text("variant", any) + (problem.empty() ? "" : " with " + problem);
    const std::string tried = fmt::format("of {} tried", search.all.size());
    if (search.ranked.empty()) return {fmt::format("No winner for {}, {}", subject, tried)};
    Names lines{fmt::format("{} for {}, {}: {}", search.finalists > 0 ? "Winner" : "Best so far",
                            subject, tried, settings(tuned_, any)),
                "  " + (times_[any].is_upper_bound ? "≤ " : std::string()) +
                    format_objective(objective_.column, values_[any])};
    if (search.finalists > 1) lines[1] += ", " + margin(any, search.ranked[1]);
    if (const std::string line = speedup(any); !line.empty()) lines.push_back("  " + line);
    return lines;
  }

 private:
  std::string text(const std::string& name, std::size_t row) const {
    return cell_text(results_, cases_.column(name), row);
  }

  std::string settings(const Names& names, std::size_t row) const {
    Names words;
    for (const std::string& name : names)
      if (!is_listed(name, text("ignored", row)) && !text(name, row).empty())
        words.push_back(name + "=" + text(name, row));
    return join(words, " ");
  }

  std::string margin(std::size_t winner, std::size_t second) const {
    const std::string runner_up = "the runner-up, case " + text("case", second);
    if (objective_.column != "median_s" || objective_.maximizes)
      return fmt::format("against {} for {}", format_score(objective_.column, values_[second]),
                         runner_up);
    const TimeRatio ratio = compare_times(times_[second], times_[winner]);
    std::string lead = fmt::format("a margin of {:.1f}% over {}",
                                   100 * (values_[second] / values_[winner] - 1), runner_up);
    if (std::isnan(ratio.ci_low)) return lead;
    return fmt::format("{} ({:.1f}% to {:.1f}%: {})", lead, 100 * (ratio.ci_low - 1),
                       100 * (ratio.ci_high - 1), ratio.ci_low > 1 ? "clear" : "within noise");
  }

  std::string speedup(std::size_t winner) const {
    const std::string baseline = results_.attributes.text("baseline");
    const double ratio = cases_.get<Reals>("speedup")[winner];
    if (std::isnan(ratio) || text("variant", winner) == baseline) return {};
    const auto& groups = cases_.get<Integers>("run_group");
    const auto& variants = cases_.get<Texts>("variant");
    std::string its_settings;
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (groups[row] != groups[winner] || variants[row] != baseline) continue;
      if (text("run_choice", row).empty() || text("run_best", row) == "1")
        its_settings = settings(tuned_, row);
    }
    return fmt::format("a speed-up of {}× over {}{}{}", format_number(ratio), baseline,
                       its_settings.empty() ? "" : " with ", its_settings);
  }

  const Results& results_;
  const Table& cases_;
  Objective objective_;
  const Reals& values_;
  std::vector<CaseTimes> times_;
  Names tuned_;
  Names others_;
};

}  // namespace

Names winners_of(const Results& results) {
  if (!is_tuned(results)) return {};
  const WinnerText text(results);
  Names lines;
  for (const SearchRows& search : searches_in(results)) append(lines, text.of(search));
  return lines;
}

}  // namespace assay::host

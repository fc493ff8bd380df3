#include "tuning/evaluation.hpp"

#include "common/checksum.hpp"

#include <fmt/ranges.h>

namespace assay::host {

void Evaluation::note(const Row& row, const Experiment& experiment) {
  const auto real = [&](const std::string& name) {
    const Value cell = row[name];
    return std::holds_alternative<double>(cell) ? std::get<double>(cell) : not_a_number;
  };
  status = status_named(to_text(row["status"]));
  value = is_ok() ? real(experiment.tune.objective) : not_a_number;
  drift = real("run_drift");
  // An interval narrows with the root of the samples' number.
  const double median_s = real("median_s");
  const double reach_s = std::max(median_s - real("ci_low_s"), real("ci_high_s") - median_s);
  const double wanted_s =
      std::max(experiment.measure.precision * median_s, real("run_resolution_s"));
  samples_needed =
      static_cast<double>(std::get<std::int64_t>(row["samples"])) * std::pow(reach_s / wanted_s, 2);
  if (experiment.measure.precision == 0) samples_needed = HUGE_VAL;
}

void Evaluation::note(const Outcome& outcome, const Experiment& experiment) {
  const Table table = tabulate_outcome(experiment.plugin, outcome);
  note(Row{&table, 0}, experiment);
}

void Evaluation::add_columns(Record& record) const {
  using enum NamedValue::Join;
  record.added = {{{"run_best", "", first, std::int64_t{is_best ? 1 : 0}},
                   {"run_choice", "", first, fmt::to_string(fmt::join(point, ","))},
                   {"run_score", "", first, score},
                   {"run_search_s", "s", first, search_s},
                   {"run_playoff", "", first, playoff},
                   {"run_problem", "", first, text_checksum(record.outcome.problem)}}};
}

}  // namespace assay::host

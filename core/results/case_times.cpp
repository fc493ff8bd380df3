#include "results/case_times.hpp"

#include <cmath>
#include <unordered_map>

namespace assay::host {

std::vector<Summary> summarize_cases(const Results& results) {
  const auto& numbers = results.cases.get<Integers>("case");
  std::unordered_map<std::int64_t, Reals> samples_of(numbers.size());
  const auto& owners = results.samples.get<Integers>("case");
  const auto& times_s = results.samples.get<Reals>("time_s");
  for (std::size_t sample = 0; sample < owners.size(); ++sample) {
    if (!std::isnan(times_s[sample])) samples_of[owners[sample]].push_back(times_s[sample]);
  }
  const auto& statuses = results.cases.get<Texts>("status");
  std::vector<Summary> summaries(numbers.size());
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (statuses[row] == "ok") summaries[row] = summarize(std::move(samples_of[numbers[row]]));
  }
  return summaries;
}

}  // namespace assay::host

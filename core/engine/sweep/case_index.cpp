#include "engine/sweep/case_index.hpp"

namespace assay::host {

CaseIndex::CaseIndex(Plan& plan, const ResultBuilder& stored) : plan_(plan), stored_(stored) {
  for (const std::int64_t number : stored.numbers()) {
    const Row row = stored.row(number);
    const std::int64_t group = row.table->get<Integers>("run_group")[row.index];
    known_[to_text(row["run_key"])] = {number, group};
    next_number_ = number + 1;
    next_group_ = std::max(next_group_, group + 1);
  }
}

// A row without a key is found by its number: its file has the same list of cases.
void CaseIndex::number(std::vector<Case>& group) {
  std::int64_t shared = Case::unnumbered;
  Names keys;
  for (Case& current : group) {
    const auto found =
        known_.find(keys.emplace_back(key_of(plan_.experiment.plugin, current, plan_.inputs)));
    if (found != known_.end()) {
      std::tie(current.number, current.group) = found->second;
    } else if (stored_.has(current.number) &&
               !to_text(stored_.row(current.number)["run_key"]).empty()) {
      fail("the result file has another case as number {}", current.number);
    }
    shared = std::max(shared, current.group);
    next_number_ = std::max(next_number_, current.number + 1);
  }
  if (shared == Case::unnumbered) shared = next_group_;
  next_group_ = std::max(next_group_, shared + 1);
  for (std::size_t index = 0; index < group.size(); ++index) {
    Case& current = group[index];
    if (current.number == Case::unnumbered) current.number = next_number_++;
    if (current.group == Case::unnumbered) current.group = shared;
    known_[keys[index]] = {current.number, current.group};
  }
}

bool CaseIndex::is_due(const Case& current) const {
  if (begun_.contains(current.number)) return false;
  return !stored_.has(current.number) ||
         (plan_.options.retries && !stored_.is_settled(current.number));
}

std::vector<Case> CaseIndex::due(const std::vector<Case>& cases) const {
  std::vector<Case> left;
  std::ranges::copy_if(cases, std::back_inserter(left),
                       [&](const Case& one) { return is_due(one); });
  return left;
}

}  // namespace assay::host

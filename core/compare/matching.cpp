#include "compare/matching.hpp"

#include "compare/row_keys.hpp"

#include <numeric>
#include <unordered_map>

namespace assay::host {
namespace {

// First those that leave alone any parameter which the other file lacks: they are most like its.
std::vector<std::size_t> rows_by_likeness(const Table& cases, const Table& other) {
  std::vector<std::size_t> rows(cases.rows());
  std::iota(rows.begin(), rows.end(), 0);
  for (const Column& column : cases.columns) {
    if (column.role != "parameter" || other.has(column.name)) continue;
    const auto& chosen = cases.get<Texts>("run_chosen");
    std::ranges::stable_partition(
        rows, [&](std::size_t row) { return !is_listed(column.name, chosen[row]); });
  }
  return rows;
}

class Matcher {
 public:
  using Key = std::string (RowKeys::*)(std::size_t) const;

  Matcher(const Table& old_cases, const Table& new_cases)
      : old_(old_cases),
        new_(new_cases),
        old_order_(rows_by_likeness(old_, new_)),
        new_order_(rows_by_likeness(new_, old_)),
        is_taken_(old_.rows()),
        matches_(new_.rows()) {
    for (std::size_t row = 0; row < matches_.size(); ++row) matches_[row].new_row = row;
  }

  // Pairs the rows that are still free. Several with one key are paired in order.
  void pair_by(const Names& columns, Key key) {
    const RowKeys old_keys(old_, columns);
    const RowKeys new_keys(new_, columns);
    std::unordered_map<std::string, std::vector<std::size_t>> free_rows;
    for (std::size_t place = old_order_.size(); place-- > 0;) {
      const std::size_t row = old_order_[place];
      if (!is_taken_[row]) free_rows[(old_keys.*key)(row)].push_back(row);
    }
    for (const std::size_t row : new_order_) {
      if (matches_[row].old_row) continue;
      const auto found = free_rows.find((new_keys.*key)(row));
      if (found == free_rows.end() || found->second.empty()) continue;
      const std::size_t old_row = found->second.back();
      found->second.pop_back();
      is_taken_[old_row] = true;
      matches_[row].old_row = old_row;
    }
  }

  std::vector<Match> take() {
    for (std::size_t row = 0; row < old_.rows(); ++row)
      if (!is_taken_[row]) matches_.push_back({row, {}});
    return std::move(matches_);
  }

 private:
  const Table& old_;
  const Table& new_;
  std::vector<std::size_t> old_order_;
  std::vector<std::size_t> new_order_;
  std::vector<bool> is_taken_;
  std::vector<Match> matches_;
};

}  // namespace

Names telling_columns(const Table& old_cases, const Table& new_cases) {
  Names names;
  for (const Column& column : new_cases.columns) {
    const Column* before = find_named(old_cases.columns, column.name);
    const bool identifies =
        is_setting(column) || column.name == "plugin" || column.name == "variant";
    if (!identifies || before == nullptr || before->role != column.role) continue;
    const bool is_empty = column.size() == 0 || before->size() == 0;
    if (varies(column) || varies(*before) ||
        (!is_empty && !is_same_setting(old_cases, 0, new_cases, 0, column.name)))
      names.push_back(column.name);
  }
  return names;
}

std::vector<Match> match_cases(const Table& old_cases, const Table& new_cases) {
  const Names columns = telling_columns(old_cases, new_cases);
  Matcher matcher(old_cases, new_cases);
  Names with_choices = columns;
  with_choices.emplace_back("run_chosen");
  matcher.pair_by(with_choices, &RowKeys::in_effect);
  matcher.pair_by(columns, &RowKeys::in_effect);
  matcher.pair_by(columns, &RowKeys::as_chosen);
  return matcher.take();
}

}  // namespace assay::host

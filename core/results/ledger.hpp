// Joins the tables of cases that were run at different times or on different machines.
#pragma once

#include "results/table.hpp"

#include <map>

namespace assay::host {

class Ledger {
 public:
  // A case replaces an earlier one of its number. Cases that come without machines refer to ours.
  void add(Results part);
  // Returns the number that each row has here. A machine that is known keeps its row, and the
  // larger of each measurement.
  Integers add_machines(const Table& machines);

  void remove(std::int64_t number) { row_of_.erase(number); }

  std::size_t size() const { return row_of_.size(); }
  bool has(std::int64_t number) const { return row_of_.contains(number); }
  Integers numbers() const;
  const std::string& status(std::int64_t number) const;
  double median_s(std::int64_t number) const;

  // In the order of the cases, and with the columns that depend on other rows.
  Results settle(Attributes attributes) const;

 private:
  Table cases_;
  Table samples_;
  Table machines_;
  std::map<std::int64_t, std::size_t> row_of_;
  std::vector<std::size_t> owners_;  // For each sample, its row of cases_.
};

// Whether a retry would leave a case of this status alone.
inline bool is_settled(const std::string& status) {
  return status == "ok" || status == "infeasible";
}

// In the columns of /cases that refer to /machines, machine n becomes numbers[n].
void renumber_machines(Table& cases, const Integers& numbers);

}  // namespace assay::host

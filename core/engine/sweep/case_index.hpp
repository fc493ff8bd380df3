#pragma once

#include "engine/plan/plan.hpp"
#include "store/builder.hpp"

#include <unordered_map>
#include <unordered_set>

namespace assay::host {

// Finds cases in a result file by their content, and numbers new ones. It refers to both arguments.
class CaseIndex {
 public:
  CaseIndex(Plan& plan, const ResultBuilder& stored);

  // Gives each the number that it has in the file, or else its own, or else the next that is free.
  void number(std::vector<Case>& group);

  // Of a numbered case: whether the file lacks it, or it is to be retried, and it has not begun.
  bool is_due(const Case& current) const;
  void begin(const Case& current) { begun_.insert(current.number); }

  // Those of the list that are due.
  std::vector<Case> due(const std::vector<Case>& cases) const;

 private:
  Plan& plan_;
  const ResultBuilder& stored_;
  std::unordered_map<std::string, std::pair<std::int64_t, std::int64_t>>
      known_;  // Number and group.
  std::unordered_set<std::int64_t> begun_;
  std::int64_t next_number_ = 0;
  std::int64_t next_group_ = 0;
};

}  // namespace assay::host

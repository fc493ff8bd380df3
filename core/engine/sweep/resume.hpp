// Going on with an earlier sweep.
#pragma once

#include "engine/plan/input_files.hpp"
#include "engine/plan/plan.hpp"
#include "store/builder.hpp"

#include <unordered_map>
#include <unordered_set>

namespace assay::host {

// Why the `stored` sweep cannot go on as the plan's; nothing if it can.
Names obstacles_to_resuming(const Attributes& stored, Plan& plan);
// Throws them as a UsageError.
void require_resumable(const fs::path& path, const Attributes& stored, Plan& plan);

// Of the default paths, the newest that can go on as the plan's sweep. Failing that, the newest
// that was run with the same flags, so that its refusal can say what changed; or none.
fs::path find_resumable(const std::string& stem, Plan& plan, const Caller& caller);

// The sweep in this file, to go on as the plan's. Throws UsageError with what has changed.
ResultBuilder open_to_resume(const fs::path& path, Plan& plan);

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
  // The number and the group of each key.
  std::unordered_map<std::string, std::pair<std::int64_t, std::int64_t>> known_;
  std::unordered_set<std::int64_t> begun_;
  std::int64_t next_number_ = 0;
  std::int64_t next_group_ = 0;
};

}  // namespace assay::host

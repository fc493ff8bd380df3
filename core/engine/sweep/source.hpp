#pragma once

#include "engine/plan/shards.hpp"
#include "store/table.hpp"

namespace assay::host {

// Where a sweep gets its cases. Its calls never overlap.
class CaseSource {
 public:
  virtual ~CaseSource() = default;

  // One group, to be run on one GPU. The sweep numbers its cases. If there is none for now, it asks
  // again when other cases have ended; if no others are running, the sweep is over.
  virtual std::vector<Case> next() = 0;

  // Once for each case that `next` gave, with its row of /cases, valid during the call. No case is
  // run twice, so a source that repeats its choices resumes by itself.
  virtual void tell(const Case& /*current*/, const Row& /*row*/) {}

  // Whether its cases are just the plan's, which keep their numbers.
  virtual bool is_planned() const { return false; }
};

// It refers to the plan's cases.
class PlannedCases final : public CaseSource {
 public:
  explicit PlannedCases(const std::vector<Case>& cases) : groups_(groups_of(cases)) {}

  std::vector<Case> next() override {
    if (taken_ == groups_.size()) return {};
    const std::span<const Case> group = groups_[taken_++];
    return {group.begin(), group.end()};
  }
  bool is_planned() const override { return true; }

 private:
  std::vector<std::span<const Case>> groups_;
  std::size_t taken_ = 0;
};

}  // namespace assay::host

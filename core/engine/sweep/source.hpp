#pragma once

#include "engine/plan/shards.hpp"
#include "store/table.hpp"

namespace assay::host {

// Where a sweep gets its cases. Its calls never overlap.
class CaseSource {
 public:
  virtual ~CaseSource() = default;

  // Cases that differ only in their variant, to be run on one GPU. If it has none for now, it is
  // asked again when others have ended; if no others are running, the sweep is over.
  virtual std::vector<Case> next() = 0;

  // The case's row of /cases, valid during the call. A case that the result file has already is not
  // run again, so a source that repeats its choices resumes by itself.
  virtual void tell(const Case& /*current*/, const Row& /*row*/) {}

  // All its cases, if it knows them beforehand.
  virtual const std::vector<Case>* list() const { return nullptr; }
};

// It refers to the list.
class ListedCases final : public CaseSource {
 public:
  explicit ListedCases(const std::vector<Case>& cases)
      : cases_(&cases), groups_(groups_of(cases)) {}

  std::vector<Case> next() override {
    if (taken_ == groups_.size()) return {};
    const std::span<const Case> group = groups_[taken_++];
    return {group.begin(), group.end()};
  }
  const std::vector<Case>* list() const override { return cases_; }

 private:
  const std::vector<Case>* cases_;
  std::vector<std::span<const Case>> groups_;
  std::size_t taken_ = 0;
};

}  // namespace assay::host

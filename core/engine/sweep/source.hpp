#pragma once

#include "engine/plan/shards.hpp"
#include "engine/record/tabulate.hpp"
#include "store/builder.hpp"

namespace assay::host {

// Where a sweep gets its cases. Its calls never overlap.
class CaseSource {
 public:
  virtual ~CaseSource() = default;

  // With what the result file has already, and a row for each GPU and library that will be used.
  virtual void begin(const ResultBuilder& /*stored*/, const Table& /*machines*/) {}

  // One group, to be run on one GPU. If there is none for now, the sweep asks again when other
  // cases have ended; if no others are running, it is over.
  virtual std::vector<Case> next() = 0;
  // Those that follow, for so many compilers to work ahead on: a guess for each, or more if they
  // are certain.
  virtual std::vector<Case> upcoming(std::size_t compilers) = 0;
  static constexpr std::size_t certain_per_compiler = 12;

  // Just before a case runs. Returns whether it needs a new worker.
  virtual bool prepare(RunCase& /*request*/) { return false; }
  // Just after. Returns what to record; a case replaces any earlier one of its number.
  virtual std::vector<Record> settle(Record finished) {
    std::vector<Record> records;
    records.push_back(std::move(finished));
    return records;
  }

  // Whether its cases are just the plan's. The sweep then passes over those that the file has.
  virtual bool is_planned() const { return false; }
};

// It refers to the plan's cases.
class PlannedCases final : public CaseSource {
 public:
  explicit PlannedCases(const std::vector<Case>& cases)
      : cases_(cases), groups_(groups_of(cases)) {}

  std::vector<Case> next() override {
    if (taken_ == groups_.size()) return {};
    const std::span<const Case> group = groups_[taken_++];
    return {group.begin(), group.end()};
  }
  std::vector<Case> upcoming(std::size_t compilers) override {
    const auto rest = cases_.subspan(groups_.at(taken_ - 1).data() - cases_.data());
    const auto some = rest.first(std::min(compilers * certain_per_compiler, rest.size()));
    return {some.begin(), some.end()};
  }
  bool is_planned() const override { return true; }

 private:
  std::span<const Case> cases_;
  std::vector<std::span<const Case>> groups_;
  std::size_t taken_ = 0;
};

}  // namespace assay::host

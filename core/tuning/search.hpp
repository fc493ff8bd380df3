#pragma once

#include "engine/plan/plan.hpp"
#include "engine/record/tabulate.hpp"
#include "tuning/evaluation.hpp"
#include "tuning/strategies/strategy.hpp"

#include <assay/support/stopwatch.hpp>

namespace assay::host {

// Those of `sweep` and `cases`, which tell the searches apart.
Names settings_that_vary(const Experiment& experiment);
// "cuda.tiled with n=2048"
std::string case_title(const Experiment& experiment, const Case& current);

// The search for one variant, with one value for each setting that is not tuned.
class Search {
 public:
  using Accepts = std::function<bool(const Case&)>;

  // `start` has the other settings. Throws UsageError.
  Search(const Context& context, const Experiment& experiment, Case start, Accepts accepts);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  const Case& start() const { return start_; }
  std::string title() const { return case_title(experiment_, start_); }
  // The most that it will have evaluated in the end; 0 if that is not known.
  std::size_t planned() const { return planned_; }
  std::vector<Case> corners() const;  // With every axis at its first value, and at its last.

  // A row of an earlier run. If it `is_due`, it is tried again first.
  void restore(const Row& row, bool is_due);

  // The case has the number `free`, unless it is retried. None if no more are to begin.
  std::optional<Case> next(std::int64_t& free);
  std::vector<Case> upcoming(std::size_t most);
  void prepare(RunCase& request);
  // Gives it its columns, and returns whether it is the best so far.
  bool settle(Record& record);

  bool is_running() const { return !running_.empty(); }
  bool is_empty() const { return is_empty_; }  // The rules leave nothing.
  bool lacks_gpu() const { return lacks_gpu_; }
  std::vector<Evaluation>& evaluations() { return evaluations_; }
  // A candidate that a play-off has seen fail may succeed when it is retried.
  bool has_retried() const { return has_retried_; }
  void note_play_off() { has_retried_ = false; }
  double cost_of(double score) const { return tune_.maximizes ? -score : score; }

 private:
  struct Running {
    Point point;
    bool is_retry = false;
    Stopwatch watch = {};
  };

  void add_rule(const Node& expression, const fs::path& prefix);
  void count_planned();
  Case case_at(const Point& point) const;
  bool is_open(const Point& point);
  std::vector<Point> choose(std::size_t most);
  void add(Evaluation evaluation);
  double spent_s() const { return earlier_s_ + (clock_ ? clock_->seconds() : 0); }

  const Experiment& experiment_;
  const Tune& tune_;
  Case start_;
  Accepts accepts_;
  Names axes_;
  std::vector<std::size_t> parameters_;  // For each axis.
  Space space_;
  std::unique_ptr<Strategy> strategy_;
  std::size_t limit_;
  std::size_t planned_ = 0;

  std::map<Point, bool> open_;  // Of those that have been asked about.
  std::size_t refusals_in_a_row_ = 0;
  std::map<std::int64_t, Running> running_;  // By the case's number.
  std::map<std::int64_t, Point> retries_;
  std::vector<Evaluation> evaluations_;
  std::vector<Trial> trials_;
  double least_cost_ = HUGE_VAL;
  double longest_s_ = 0;  // Of a candidate that was ok, from start to end.
  double earlier_s_ = 0;
  std::optional<Stopwatch> clock_;
  bool is_empty_ = false;
  bool has_ended_ = false;
  bool has_retried_ = false;
  bool lacks_gpu_ = false;
};

}  // namespace assay::host

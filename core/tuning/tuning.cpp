#include "tuning/tuning.hpp"

#include "common/units.hpp"
#include "engine/sweep/resume.hpp"
#include "engine/workers/client.hpp"
#include "experiment/expand.hpp"
#include "tuning/play_off.hpp"
#include "tuning/winners.hpp"

#include <deque>
#include <list>

namespace assay::host {
namespace {

// One combination of the settings that are not tuned. Its cases make one group.
struct Problem {
  std::list<Search> searches;
  std::deque<Evaluation> others;  // The variants that are run once.
  std::deque<Evaluation*> waiting;
  std::size_t others_running = 0;
  std::optional<PlayOff> play_off;

  Search* search_of(const std::string& variant) {
    for (Search& search : searches)
      if (search.start().variant == variant) return &search;
    return nullptr;
  }
  Evaluation* other(const std::string& variant) {
    for (Evaluation& one : others)
      if (one.current.variant == variant) return &one;
    return nullptr;
  }
};

class Tuner final : public CaseSource {
 public:
  Tuner(const Context& context, const Plan& plan)
      : context_(context),
        plan_(plan),
        experiment_(plan.experiment),
        resolver_(context),
        problems_(plan.cases.back().group + 1) {
    for (const Case& start : plan.cases) {
      Problem& problem = problems_[start.group];
      if (is_searched(start.variant)) {
        problem.searches.emplace_back(context, experiment_, start,
                                      [this](const Case& one) { return accepts(one); });
      } else {
        problem.others.emplace_back().current = start;
        problem.others.back().current.number = -1;
        problem.waiting.push_back(&problem.others.back());
      }
    }
    const Tune& tune = experiment_.tune;
    if (std::ranges::none_of(plan.cases, [&](auto& one) { return is_searched(one.variant); }))
      tune.over[0].at.reject("the tuned parameters have no effect on {}",
                             join(experiment_.variants));
    const auto has_nothing = [](const Problem& problem) {
      return std::ranges::all_of(problem.searches, &Search::is_empty);
    };
    if (std::ranges::all_of(problems_, has_nothing))
      tune.where.at(0).at.reject("no configuration was found that meets the rules");
    std::ranges::for_each(tune.write, require_replaceable);
  }

  void begin(const ResultBuilder& stored, const Table& machines) override {
    Names cards;
    append_new(cards, machines.get<Texts>("gpu"));
    if (cards.size() > 1)
      fail<UsageError>("--device: a search needs GPUs of one model, not {}", join(cards, " and "));
    for (const std::int64_t number : stored.numbers()) restore(stored, number);
    std::vector<Case> examples;
    std::size_t left = 0;
    bool is_known = true;
    for (Problem& problem : problems_) {
      left += problem.waiting.size();
      for (Search& search : problem.searches) {
        append(examples, search.corners());
        is_known &= search.planned() > 0 || search.is_empty();
        left += search.planned() - std::min(search.planned(), search.evaluations().size());
      }
    }
    if (stored.size() > 0)
      context_.notice(fmt::format("resuming the search after {} cases", stored.size()));
    context_.observer->search_began(experiment_.plugin, examples, is_known ? left : 0);
  }

  std::vector<Case> next() override {
    for (std::size_t index = first_open_; index < problems_.size(); ++index) {
      Problem& problem = problems_[index];
      if (std::vector<Case> cases = next_of(problem); !cases.empty()) return cases;
      if (index == first_open_ && !problem.play_off && !is_running(problem)) ++first_open_;
    }
    return {};
  }

  std::vector<Case> upcoming(std::size_t compilers) override {
    const std::size_t most =
        compilers * (experiment_.tune.strategy == "model" ? 1 : certain_per_compiler);
    for (Search& search : problems_[first_open_].searches)
      if (std::vector<Case> cases = search.upcoming(most); !cases.empty()) return cases;
    return {};
  }

  bool prepare(RunCase& request) override {
    request.writes_files = false;
    Problem& problem = problems_[request.current.group];
    if (problem.play_off) return problem.play_off->prepare(request);
    if (Search* search = problem.search_of(request.current.variant)) search->prepare(request);
    return false;
  }

  std::vector<Record> settle(Record finished) override {
    add_hint(finished);
    Problem& problem = problems_[finished.requested.group];
    if (problem.play_off) {
      std::vector<Record> records = problem.play_off->settle(std::move(finished));
      if (problem.play_off->is_over()) problem.play_off.reset();
      return records;
    }
    if (Search* search = problem.search_of(finished.requested.variant)) {
      if (search->settle(finished)) announce(search->evaluations().back());
    } else {
      Evaluation& other = *problem.other(finished.requested.variant);
      other.note(finished.outcome, experiment_);
      other.add_columns(finished);
      --problem.others_running;
    }
    return CaseSource::settle(std::move(finished));
  }

  // As in a sweep, what is skipped is only a finding, unless there is nothing else.
  Names failures() {
    Names failed;
    Names skipped;
    bool has_winner = false;
    for (Problem& problem : problems_) {
      for (Search& search : problem.searches) {
        const std::vector<Evaluation>& all = search.evaluations();
        const bool is_won = std::ranges::any_of(all, &Evaluation::is_best);
        has_winner |= is_won;
        if (is_won || search.lacks_gpu()) continue;
        const bool has_run = std::ranges::any_of(all, &Evaluation::is_ok);
        const auto is_skipped = [](const Evaluation& one) { return one.status == Status::skipped; };
        (std::ranges::all_of(all, is_skipped) ? skipped : failed)
            .push_back(fmt::format("no configuration of {} {}", search.title(),
                                   all.empty() ? "is left by the rules and the plugin's resolve"
                                   : has_run   ? "reported " + experiment_.tune.objective
                                               : "succeeded"));
      }
    }
    for (const std::string& line : skipped)
      has_winner ? context_.notice(line) : failed.push_back(line);
    return failed;
  }

  Names describe() {
    const Tune& tune = experiment_.tune;
    Names lines;
    for (Problem& problem : problems_) {
      for (const Search& search : problem.searches) {
        if (search.is_empty()) {
          lines.push_back(search.title() + ": no configuration meets the rules");
          continue;
        }
        Names limits;
        if (search.planned() > 0) limits.push_back(fmt::format("{} evaluations", search.planned()));
        if (tune.time_s > 0) limits.push_back(format_duration(tune.time_s));
        lines.push_back(fmt::format("{}: a search ({}) to {}{}{}", search.title(), tune.strategy,
                                    objective_of(tune), limits.empty() ? "" : ", in up to ",
                                    join(limits, " or ")));
      }
      for (const Evaluation& other : problem.others)
        lines.push_back(case_title(experiment_, other.current) + ": once");
    }
    return lines;
  }

 private:
  bool is_searched(const std::string& variant) const {
    return std::ranges::any_of(experiment_.tune.over, [&](const Setting& one) {
      return experiment_.searches(variant, one.name);
    });
  }

  // A resolve that fails in another way will do so again, and be recorded then.
  bool accepts(const Case& current) {
    if (!experiment_.plugin.has_resolve) return !is_excluded(experiment_, current, {});
    const Outcome resolved = resolver_.run(request_to_resolve(experiment_, current));
    return resolved.status != Status::skipped &&
           !is_excluded(experiment_, current, [&](auto&, auto&) { return resolved.parameters; });
  }

  void restore(const ResultBuilder& stored, std::int64_t number) {
    free_ = std::max(free_, number + 1);
    const Row row = stored.row(number);
    const std::string variant = to_text(row["variant"]);
    Problem& problem = problems_.at(std::get<std::int64_t>(row["run_group"]));
    // Another machine may have a GPU.
    const bool is_retried =
        is_due(plan_, stored, number) || to_text(row["message"]).starts_with(no_gpu_message);
    if (Search* search = problem.search_of(variant)) {
      search->restore(row, is_retried);
    } else if (Evaluation* other = problem.other(variant)) {
      other->current.number = number;
      other->note(row, experiment_);
      if (!is_retried) std::erase(problem.waiting, other);
    }
  }

  static bool is_running(const Problem& problem) {
    return problem.others_running > 0 || std::ranges::any_of(problem.searches, &Search::is_running);
  }

  std::vector<Case> next_of(Problem& problem) {
    if (problem.play_off) return problem.play_off->next_round();
    if (!problem.waiting.empty()) {
      Case& current = problem.waiting.front()->current;
      problem.waiting.pop_front();
      if (current.number < 0) current.number = free_++;
      ++problem.others_running;
      return {current};
    }
    std::vector<Search*> undecided;
    for (Search& search : problem.searches)
      if (const std::optional<Case> current = search.next(free_)) return {*current};
    if (is_running(problem)) return {};
    for (Search& search : problem.searches)
      if (PlayOff::is_due(search)) undecided.push_back(&search);
    if (undecided.empty()) return {};
    return problem.play_off
        .emplace(experiment_, undecided, problem.other(experiment_.baseline), play_offs_++)
        .next_round();
  }

  void announce(const Evaluation& best) const {
    const std::string& objective = experiment_.tune.objective;
    context_.observer->search_improved(best.current, format_objective(objective, best.score));
  }

  // With every parameter fixed, the experiment is a plain one of one case.
  void add_hint(Record& record) const {
    if (!is_fault(record.outcome.status)) return;
    Case current = record.requested;
    current.number = 0;
    RunOptions options = plan_.options;
    options.overrides.variants = {current.variant};
    Names names = settings_that_vary(experiment_);
    append(names, names_of(experiment_.tune.over));
    for (const std::string& name : names) {
      Value value = value_named(experiment_.plugin, current, name);
      if (const Setting* tuned = find_named(experiment_.tune.over, name);
          tuned != nullptr && !is_set(value))
        value = tuned->values[0];
      if (is_set(value)) options.overrides.assignments.push_back(name + "=" + to_text(value));
    }
    add_debug_hint(record.outcome, {options.file}, options, options.devices[0], current);
  }

  const Context& context_;
  const Plan& plan_;
  const Experiment& experiment_;
  WorkerClient resolver_;
  std::deque<Problem> problems_;
  std::size_t first_open_ = 0;
  std::int64_t free_ = 0;  // The next number for a case.
  std::uint64_t play_offs_ = 0;
};

}  // namespace

TuningResult run_tuning(const Context& context, Plan& plan) {
  Tuner tuner(context, plan);
  TuningResult result{run_sweep(context, plan, tuner), {}, {}};
  if (result.sweep.was_stopped || !result.sweep.failure.empty()) return result;
  result.failures = tuner.failures();
  // Otherwise a failed run would take winners out of a file that had them.
  if (result.failures.empty())
    result.written = write_winners(plan.experiment, result.sweep.results);
  return result;
}

Names describe_tuning(const Context& context, Plan& plan) {
  Names lines = Tuner(context, plan).describe();
  cases_to_run(context, plan);  // For its checks of the result file.
  return lines;
}

}  // namespace assay::host

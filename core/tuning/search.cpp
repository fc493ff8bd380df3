#include "tuning/search.hpp"

#include "experiment/scalars.hpp"
#include "tuning/constraint.hpp"

#include <set>

namespace assay::host {
namespace {

constexpr std::size_t default_evaluations = 200;

// For a plugin whose resolve skips nearly all of a vast space.
struct TooManyRefusals : std::exception {};

std::vector<Value> without_repeats(const std::vector<Value>& values) {
  std::set<Value> seen;
  std::vector<Value> kept;
  for (const Value& value : values)
    if (seen.insert(value).second) kept.push_back(value);
  return kept;
}

std::size_t limit_of(const Tune& tune) {
  if (tune.evaluations > 0) return tune.evaluations;
  return tune.time_s > 0 || tune.strategy == "exhaustive" ? max_cases : default_evaluations;
}

}  // namespace

Names settings_that_vary(const Experiment& experiment) {
  Names names = names_of(experiment.sweep);
  for (const Settings& entry : experiment.cases) append_new(names, names_of(entry));
  return names;
}

std::string case_title(const Experiment& experiment, const Case& current) {
  Names words;
  for (const std::string& name : settings_that_vary(experiment))
    words.push_back(name + "=" + to_text(value_named(experiment.plugin, current, name)));
  return current.variant + (words.empty() ? "" : " with " + join(words, " "));
}

Search::Search(const Context& context, const Experiment& experiment, Case start, Accepts accepts)
    : experiment_(experiment),
      tune_(experiment.tune),
      start_(std::move(start)),
      accepts_(std::move(accepts)),
      space_{{}, {}, context.stop},
      limit_(limit_of(tune_)) {
  const PluginInfo& plugin = experiment.plugin;
  for (const Setting& setting : tune_.over) {
    if (!experiment.searches(start_.variant, setting.name)) continue;
    axes_.push_back(setting.name);
    parameters_.push_back(find_named(plugin.parameters, setting.name) - plugin.parameters.data());
    space_.axes.push_back(without_repeats(setting.values));
  }
  for (const Node& expression : tune_.where) add_rule(expression, context.prefix());
  Random random(0);
  has_ended_ = is_empty_ = !space_.draw(random, [](const Point&) { return true; });
  if (!is_empty_) count_planned();
  const PointTest is_open = [this](const Point& point) { return this->is_open(point); };
  const auto seed = static_cast<std::uint64_t>(start_.seed);
  strategy_ = tune_.strategy == "exhaustive" ? exhaustive_strategy(space_, is_open)
              : tune_.strategy == "random"   ? random_strategy(space_, is_open, seed)
                                             : model_strategy(space_, is_open, seed);
}

void Search::add_rule(const Node& expression, const fs::path& prefix) {
  const auto constraint = std::make_shared<Constraint>(expression, experiment_.plugin, prefix);
  const Names& names = constraint->names();
  const auto is_anothers = [&](const std::string& name) {
    return !contains(axes_, name) && find_named(tune_.over, name) != nullptr;
  };
  if (std::ranges::any_of(names, is_anothers)) return;
  std::vector<std::pair<std::size_t, std::size_t>> tuned;  // The index of a name, and its axis.
  std::size_t last_axis = 0;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::size_t axis = std::ranges::find(axes_, names[index]) - axes_.begin();
    if (axis == axes_.size()) {
      constraint->set(index, value_named(experiment_.plugin, start_, names[index]));
    } else {
      tuned.emplace_back(index, axis);
      last_axis = std::max(last_axis, axis);
    }
  }
  space_.rules.push_back({last_axis, [this, constraint, tuned](const Point& point) {
                            for (const auto& [index, axis] : tuned)
                              constraint->set(index, space_.axes[axis][point[axis]]);
                            return constraint->holds();
                          }});
}

void Search::count_planned() {
  const bool is_unlimited = limit_ == max_cases && tune_.evaluations == 0;
  if (is_unlimited && tune_.time_s > 0) return;
  Walk walk(space_);
  std::uint64_t steps = is_unlimited ? 10 * max_cases : max_cases / 10;
  while (planned_ <= limit_ && walk.next(steps)) ++planned_;
  if (is_unlimited && planned_ > limit_) {
    tune_.over[0].at.reject("{} has over {} configurations; give 'evaluations' or 'time'", title(),
                            max_cases);
  }
  planned_ = steps > 0 ? std::min(planned_, limit_) : is_unlimited ? 0 : limit_;
}

std::vector<Case> Search::corners() const {
  Point last;
  for (const auto& axis : space_.axes) last.push_back(axis.size() - 1);
  return {case_at(Point(last.size())), case_at(last)};
}

Case Search::case_at(const Point& point) const {
  Case made = start_;
  for (std::size_t axis = 0; axis < point.size(); ++axis)
    made.parameters[parameters_[axis]] = space_.axes[axis][point[axis]];
  return made;
}

void Search::restore(const Row& row, bool is_due) {
  const auto number = std::get<std::int64_t>(row["case"]);
  Point point;
  for (const std::string& index : split(to_text(row["run_choice"]), ','))
    point.push_back(std::strtoul(index.c_str(), nullptr, 10));
  if (!std::ranges::equal(point, space_.axes, [](auto at, auto& axis) { return at < axis.size(); }))
    fail<UsageError>("cannot resume: case {} is not a configuration of this search", number);
  open_[point] = false;
  const double search_s = std::get<double>(row["run_search_s"]);
  if (to_text(row["status"]) == "ok") longest_s_ = std::max(longest_s_, search_s - earlier_s_);
  earlier_s_ = std::max(earlier_s_, search_s);
  if (is_due) {
    retries_[number] = point;
    return;
  }
  Evaluation evaluation{case_at(point),
                        point,
                        std::get<double>(row["run_score"]),
                        search_s,
                        std::get<std::int64_t>(row["run_playoff"]),
                        row["run_best"] != Value(std::int64_t{0})};
  evaluation.current.number = number;
  evaluation.note(row, experiment_);
  add(std::move(evaluation));
}

bool Search::is_open(const Point& point) {
  const auto [entry, is_new] = open_.try_emplace(point);
  if (!is_new) return entry->second;
  entry->second = accepts_(case_at(point));
  refusals_in_a_row_ = entry->second ? 0 : refusals_in_a_row_ + 1;
  if (refusals_in_a_row_ > max_cases / 5) throw TooManyRefusals();
  return entry->second;
}

std::vector<Point> Search::choose(std::size_t most) try {
  const std::size_t begun = evaluations_.size() + running_.size();
  const bool is_late = tune_.time_s > 0 && spent_s() >= tune_.time_s && begun > 0;
  if (has_ended_ || lacks_gpu_ || is_late || begun >= limit_) return {};
  std::vector<Point> points;
  for (const auto& [number, running] : running_) points.push_back(running.point);
  points = strategy_->choose(std::min(most, limit_ - begun), trials_, points);
  has_ended_ = points.empty();
  return points;
} catch (const TooManyRefusals&) {
  has_ended_ = true;
  return {};
}

std::optional<Case> Search::next(std::int64_t& free) {
  if (!clock_) clock_.emplace();
  const bool is_retry = !retries_.empty();
  if (!is_retry)
    for (const Point& point : choose(1)) retries_[free++] = point;
  if (retries_.empty()) return {};
  const auto taken = retries_.extract(retries_.begin());
  open_[taken.mapped()] = false;
  running_[taken.key()] = {taken.mapped(), is_retry};
  Case current = case_at(taken.mapped());
  current.number = taken.key();
  return current;
}

std::vector<Case> Search::upcoming(std::size_t most) {
  std::vector<Case> cases;
  for (const Point& point : choose(most)) cases.push_back(case_at(point));
  return cases;
}

void Search::prepare(RunCase& request) {
  Running& running = running_.at(request.current.number);
  running.watch.restart();
  request.save.clear();
  request.measure.probes = experiment_.probes_of_objective();  // The others wait for the play-off.
  request.measure.precision *= 3;  // That is enough to pick the finalists.
  request.candidate.shares_draws = !tune_.objective.starts_with("peak_");
  if (!tune_.maximizes && contains(Names{"median_s", "mean_s", "min_s"}, tune_.objective))
    request.candidate.best_s = least_cost_;
  // A candidate that hangs should not cost the ten minutes that are meant for any case.
  double& timeout_s = request.measure.timeout_s;
  if (timeout_s == Measure{}.timeout_s && longest_s_ > 0 && !running.is_retry)
    timeout_s = std::clamp(10 * longest_s_ + 2 * request.measure.budget_s, 20.0, timeout_s);
}

bool Search::settle(Record& record) {
  const auto ended = running_.extract(record.requested.number);
  const Outcome& outcome = record.outcome;
  if (outcome.status == Status::ok)
    longest_s_ = std::max(longest_s_, ended.mapped().watch.seconds());
  lacks_gpu_ |= outcome.status == Status::skipped && outcome.message.starts_with(no_gpu_message);
  const double before = least_cost_;
  Evaluation evaluation{record.requested, ended.mapped().point, not_a_number, spent_s()};
  evaluation.note(outcome, experiment_);
  evaluation.score = evaluation.value;
  evaluation.add_columns(record);
  has_retried_ |= ended.mapped().is_retry && evaluation.is_ok();
  add(std::move(evaluation));
  return least_cost_ < before;
}

void Search::add(Evaluation evaluation) {
  trials_.push_back({evaluation.point, cost_of(evaluation.score)});
  least_cost_ = std::fmin(least_cost_, cost_of(evaluation.value));
  evaluations_.push_back(std::move(evaluation));
}

}  // namespace assay::host

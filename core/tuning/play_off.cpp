#include "tuning/play_off.hpp"

namespace assay::host {
namespace {

bool has_value(const Evaluation& evaluation) {
  return !std::isnan(evaluation.value);
}

// It grows with every new rival, also with one that succeeds when it is retried.
std::int64_t count_successes(Search& search) {
  return std::ranges::count_if(search.evaluations(),
                               [](const Evaluation& one) { return !std::isnan(one.score); });
}

}  // namespace

bool PlayOff::is_due(Search& search) {
  const std::vector<Evaluation>& all = search.evaluations();
  const auto winner = std::ranges::find_if(all, &Evaluation::is_best);
  if (winner == all.end()) return std::ranges::any_of(all, has_value);
  if (winner->playoff != count_successes(search) || search.has_retried()) return true;
  // The finalists may all have turned out much worse than they seemed.
  constexpr std::ptrdiff_t most_finalists = 25;
  const double bar = search.cost_of(winner->value) - 0.2 * std::abs(winner->value);
  const auto is_overlooked = [&](const Evaluation& one) {
    return has_value(one) && one.playoff != winner->playoff && search.cost_of(one.value) < bar;
  };
  return std::ranges::any_of(all, is_overlooked) &&
         std::ranges::count(all, winner->playoff, &Evaluation::playoff) < most_finalists;
}

PlayOff::PlayOff(const Experiment& experiment, const std::vector<Search*>& searches,
                 Evaluation* baseline, std::uint64_t number)
    : experiment_(experiment),
      number_(number),
      rounds_(std::min<std::int64_t>(3, experiment.measure.max_samples)) {
  for (Search* search : searches) {
    add_finalists(*search);
    search->note_play_off();
  }
  if (baseline != nullptr && baseline->is_ok()) players_.push_back({nullptr, baseline});
}

void PlayOff::add_finalists(Search& search) {
  constexpr std::size_t fewest = 2;
  constexpr std::size_t most = 5;
  std::vector<Evaluation*> ranked;
  for (Evaluation& evaluation : search.evaluations())
    if (has_value(evaluation)) ranked.push_back(&evaluation);
  std::ranges::stable_sort(ranked, {}, [&](auto* one) { return search.cost_of(one->value); });
  for (std::size_t place = 0; place < ranked.size(); ++place) {
    const double best = ranked[0]->value;
    const double reach = std::fmax(0.03, 2 * ranked[0]->drift);
    const bool is_near = std::abs(ranked[place]->value - best) <= reach * std::abs(best);
    if (place < (is_near ? most : fewest) || ranked[place]->is_best)
      players_.push_back({&search, ranked[place]});
  }
}

std::vector<Case> PlayOff::next_round() {
  if (!order_.empty()) return {};
  // So that none is always the first in its worker.
  const std::size_t first = round_ * players_.size() / rounds_;
  std::vector<Case> cases;
  for (std::size_t place = 0; place < players_.size(); ++place) {
    const std::size_t index = (first + place) % players_.size();
    if (players_[index].has_failed()) continue;
    order_.push_back(index);
    cases.push_back(players_[index].evaluation->current);
  }
  return cases;
}

bool PlayOff::prepare(RunCase& request) const {
  Measure& measure = request.measure;
  const auto share_of = [&](std::int64_t samples) {
    return std::max<std::int64_t>(1, (samples + rounds_ - 1 - round_) / rounds_);
  };
  // A round has too few samples to judge their precision by.
  const double needed =
      std::fmax(players_[order_[turn_]].evaluation->samples_needed, measure.min_samples);
  measure.max_samples = share_of(std::llround(std::fmin(needed, measure.max_samples)));
  measure.min_samples = share_of(measure.min_samples);
  measure.budget_s /= static_cast<double>(rounds_);
  measure.precision = 0;
  // The first round is a whole case, with its memory and its saved arrays. The others spare the
  // work on draw 0, which is not timed.
  request.candidate.shares_draws = round_ > 0;
  if (round_ > 0) request.save.clear();
  // Probes set their findings against the time of all rounds.
  if (round_ + 1 < rounds_) measure.probes.clear();
  const Measurement& so_far = players_[order_[turn_]].record.outcome.measurement;
  request.timed.earlier_times_s = so_far.times_s;
  request.timed.was_upper_bound = so_far.is_upper_bound;
  request.candidate.series = 1 + (number_ * rounds_ + round_) * 4096 + order_[turn_];
  return turn_ == 0;
}

std::vector<Record> PlayOff::settle(Record turn) {
  Record& whole = players_[order_[turn_]].record;
  if (turn.outcome.status != Status::ok)
    turn.outcome.message = "in the play-off: " + turn.outcome.message;
  if (round_ > 0 && turn.outcome.status == Status::ok)
    add_turn(whole, turn.outcome);
  else
    whole = std::move(turn);
  if (++turn_ < order_.size()) return {};
  order_.clear();
  turn_ = 0;
  round_ = std::ranges::all_of(players_, &Player::has_failed) ? rounds_ : round_ + 1;
  return is_over() ? conclude() : std::vector<Record>();
}

void PlayOff::add_turn(Record& whole, const Outcome& turn) const {
  Outcome& outcome = whole.outcome;
  add_samples(outcome.measurement, turn.measurement);
  for (std::size_t index = 0; index < outcome.metrics.size(); ++index) {
    double& value = outcome.metrics[index];
    const double more = turn.metrics.at(index);
    if (experiment_.plugin.metrics[index].keeps_largest || std::isnan(value) || std::isnan(more))
      value = std::fmax(value, more);
    else if (more != value)
      value += (more - value) / static_cast<double>(round_ + 1);
  }
}

std::vector<Record> PlayOff::conclude() {
  std::map<Search*, std::pair<double, Evaluation*>> winners;
  for (const Player& player : players_) {
    Evaluation& evaluation = *player.evaluation;
    evaluation.note(player.record.outcome, experiment_);
    evaluation.is_best = false;
    if (player.search == nullptr) continue;
    evaluation.playoff = count_successes(*player.search);
    if (!has_value(evaluation)) continue;
    const double cost = player.search->cost_of(evaluation.value);
    auto& winner = winners.try_emplace(player.search, cost, &evaluation).first->second;
    if (cost < winner.first) winner = {cost, &evaluation};
  }
  for (const auto& [search, winner] : winners) winner.second->is_best = true;
  // If the run is killed among these, the file has no winner, and the play-off is held again.
  std::ranges::stable_sort(players_, {}, [](const Player& one) { return one.evaluation->is_best; });
  std::vector<Record> records;
  for (Player& player : players_)
    player.evaluation->add_columns(records.emplace_back(std::move(player.record)));
  return records;
}

}  // namespace assay::host

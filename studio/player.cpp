#include "player.hpp"

namespace assay::host {
namespace {

Turn last_turn() {
  return {Turn::Action::stop, {}, {}};
}

}  // namespace

Frame Player::next(const Json& asked, const std::stop_token& stop) {
  constexpr std::int64_t most_points = 1 << 20;
  const Json choice{asked.at("variant"), asked.at("settings"), asked.value("edited", Json())};
  const bool restarts = asked.value("restarts", false);
  is_waiting_ &= worker_.is_alive();
  // Before anything changes, since it may be refused.
  auto chosen = is_waiting_ && choice == choice_ && !restarts
                    ? nullptr
                    : std::make_unique<ChosenCase>(plugin_, asked);
  const auto check_file = [this](const FileUse& use) {
    const auto is_state = [&](const FileInput& input) { return input.path == use.path; };
    return std::ranges::any_of(state_, is_state) ? "" : chosen_->objection_to(use);
  };
  return worker_.use(stop, check_file, [&](WorkerClient& worker) -> Frame {
    if (chosen) {
      end_motion(worker);
      if (restarts) state_.clear();
      chosen_ = std::move(chosen);
      choice_ = choice;
      std::optional<Outcome> failed = begin(worker, !state_.empty());
      // The state may not suit the new settings.
      if (failed && failed->status == Status::error && !state_.empty())
        failed = begin(worker, false);
      if (failed) return {failed->status, failed->message, Json::object(), {}};
    }
    return advance(worker, std::clamp<std::int64_t>(asked.at("mostPoints"), 1, most_points));
  });
}

std::optional<Outcome> Player::begin(WorkerClient& worker, bool carries_on) {
  RunCase request = chosen_->request;
  request.purpose = Purpose::show;
  request.measure.cold_cache = false;
  request.measure.timeout_s = INFINITY;  // The user decides when to give up.
  if (carries_on) request.inputs = state_;
  WorkerClient::Pause pause = worker.start(request, {});
  if (auto* failed = std::get_if<Outcome>(&pause)) return std::move(*failed);
  const std::vector<Value>& values = std::get<Waiting>(pause).parameters;
  in_effect_ = values_by_name(plugin_, values);
  steps_a_frame_ = 1;
  for (std::size_t index = 0; index < values.size(); ++index)
    if (plugin_.parameters[index].is(ASSAY_STEPS) && is_set(values[index]))
      steps_a_frame_ = std::get<std::int64_t>(values[index]);
  is_waiting_ = true;
  step_ = carries_on ? state_step_ : 0;
  return {};
}

Frame Player::advance(WorkerClient& worker, std::int64_t most_points) {
  Frame frame{Status::ok, "", in_effect_, {}, step_ += steps_a_frame_};
  is_waiting_ = false;
  WorkerClient::Pause pause = worker.resume({Turn::Action::sample, {}, {}, most_points}, {});
  if (auto* waiting = std::get_if<Waiting>(&pause)) {
    frame.layers = std::move(waiting->layers);
    if (!waiting->state.empty()) keep(waiting->state);
    is_waiting_ = !plugin_.studio.carried.empty();
    if (is_waiting_) return frame;
    pause = worker.resume(last_turn(), {});  // For the verdict.
  }
  frame.status = std::get<Outcome>(pause).status;
  frame.message = std::get<Outcome>(pause).message;
  return frame;
}

void Player::end_motion(WorkerClient& worker) {
  if (!std::exchange(is_waiting_, false)) return;
  const auto outcome = std::get<Outcome>(worker.resume(last_turn(), {}));
  if (outcome.status == Status::ok) keep(outcome.measurement.saved);
}

void Player::keep(const std::vector<SavedArray>& state) {
  state_step_ = step_;
  state_.clear();
  state_files_.clear();
  for (const SavedArray& array : state) {
    state_.push_back({.name = array.name,
                      .path = state_files_.emplace_back(array.bytes).path(),
                      .tensor = "",
                      .element = array.element,
                      .shape = array.shape,
                      .may_differ_in_rows = true});
  }
}

void Player::rest(const std::stop_token& stop) {
  const auto refuse = [](const FileUse& /*use*/) { return "the case has ended"; };
  if (worker_.is_alive())
    worker_.use(stop, refuse, [this](WorkerClient& worker) { end_motion(worker); });
  worker_.close();
}

}  // namespace assay::host

#include "worker/proof/prover.hpp"

#include <random>
#include <thread>

namespace assay::host {

RunWatch Prover::begin_run() {
  live_.arrays().poison_outputs();
  live_.reset();
  static Random salts(std::random_device{}());
  return {live_.arrays(), live_.cures(), live_.has_later_steps(), salts.next()};
}

Timing Prover::run(RunWatch& watch, const Manner& manner) {
  const Timer::Call follow = [&] { watch.first_look().enqueue(); };
  const Timer::Call ended = [&] { watch.first_look().read_host(); };
  Timing timing =
      live_.run({manner.gated, true, manner.before, follow, ended, manner.host, manner.after});
  watch.take_answer();
  live_.after_run(timing);
  return timing;
}

std::optional<Timing> Prover::prove(const Manner& manner) {
  Arrays& arrays = live_.arrays();
  live_.services().set_sampling(manner.is_sample);
  RunWatch watch = begin_run();
  Timing timing = run(watch, manner);
  live_.services().set_sampling(false);
  live_.collect();
  if (!manner.is_sample) {
    Position check = live_.position();
    check.is_check = true;
    live_.begin(check);
  }
  if (live_.has_later_steps()) watch.check_inputs_and_guards();
  if (!arrays.all_have_room()) {
    constexpr int most_growths = 32;
    if (++growths_ > most_growths) throw Error("run asks for more room for its outputs every time");
    arrays.grow();
    return {};
  }
  if (!verify(watch, manner.gated)) return {};
  return timing;
}

bool Prover::verify(const RunWatch& watch, bool gated) {
  Arrays& arrays = live_.arrays();
  // Without outputs, verify looks at something that the host cannot compare.
  const bool has_outputs = !arrays.due(ASSAY_OUTPUT).empty();
  const bool may_be_known = has_outputs && verified_inputs_ == live_.fillings();
  if (!may_be_known) verified_outputs_.clear();
  SharedDraws::Kept* shared = has_outputs && !may_be_known ? live_.shared_draw() : nullptr;
  const Digest outputs = may_be_known || shared != nullptr ? arrays.digest_outputs() : 0;
  latest_was_known_ = contains(verified_outputs_, outputs);
  const bool is_anothers = shared != nullptr && contains(shared->verified, outputs);
  if (!latest_was_known_ && !is_anothers) live_.download_s() = arrays.download_outputs();
  // After the copy, so that nothing written late can have got into it.
  const RunWatch::LateWrites late = watch.check_answer(live_.has_untimed_collect());
  if (late.are_the_answer) {
    filled_late_.clear();
    live_.time_collect();
    return false;
  }
  append_new(filled_late_, late.names);
  if (latest_was_known_) return true;
  if (!is_anothers) try {
      arrays.check_outputs_for_nan();
      if (!live_.verify()) return false;
      if (shared != nullptr) shared->verified.push_back(outputs);
    } catch (const Failure& failure) {
      if (failure.status() != ASSAY_WRONG) throw;
      throw Wrong(failure.what(), likely_cause(watch, gated));
    }
  verified_inputs_ = live_.fillings();
  earlier_answers_.resize(std::min<std::size_t>(earlier_answers_.size(), 1));
  earlier_answers_.push_back(watch.answer());
  answer_has_varied_ |= earlier_answers_.front() != watch.answer();
  if (may_be_known || shared != nullptr) verified_outputs_.push_back(outputs);
  if (verified_outputs_.size() > 2) verified_outputs_.pop_front();  // One for each poison.
  return true;
}

void Prover::verify_latest() {
  if (!latest_was_known_ || live_.shared_draw() != nullptr) return;
  live_.arrays().download_outputs();
  live_.verify();
}

bool Prover::has_kept_to_one_float_answer() const {
  const auto is_float_answer = [](const Array& array) {
    return array.role == ASSAY_OUTPUT && array.is_timed() && !array.used().empty() &&
           array.holds_floats();
  };
  return !answer_has_varied_ && std::ranges::any_of(live_.arrays().all(), is_float_answer);
}

std::string Prover::likely_cause(const RunWatch& watch, bool gated) {
  Arrays& arrays = live_.arrays();
  if (!live_.is_tool()) {  // There, verify may itself have written to the variant's outputs.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    watch.check_answer();  // A thread that run left behind has had time to show itself.
  }
  Names scratch;
  for (const Array* array : arrays.due(ASSAY_SCRATCH)) scratch.push_back("'" + array->name + "'");
  std::string about_scratch;
  if (earlier_answers_.empty() && !scratch.empty()) {
    about_scratch = "; if it uses " + join(scratch, " or ") +
                    ", mind that scratch starts as poison, and write it before reading it";
  }
  for (const Array* output : arrays.due(ASSAY_OUTPUT)) {
    if (!output->is_timed() || !arrays.holds_only_poison(*output)) continue;
    return "; '" + output->name +
           "' holds only poison, and run must write its whole answer on every call, whatever "
           "setup or an earlier run wrote" +
           about_scratch;
  }
  if (earlier_answers_.empty()) return about_scratch;
  if (verified_inputs_ == live_.fillings()) {
    return "; it was right on these inputs before, so look for a race, or for state that one run "
           "leaves to the next";
  }
  const std::string early = gated ? "in setup or reset, or on the host or another stream while its "
                                    "own waits at the gate"
                                  : "in setup or reset";
  std::string cure =
      ": do that work in run, or have the workload's redraw keep what may be prepared from";
  if (gated)
    cure +=
        std::string("; if it needs the seed, put that in an input, or ") + live_.cures().leave_gate;
  if (contains(earlier_answers_, watch.answer())) {
    return "; that is its answer to earlier inputs, so it keeps one, or reads its inputs " + early +
           cure;
  }
  return "; it was right on earlier inputs, so either it fails only now and then, or it builds on "
         "an earlier run, or on inputs that it read " +
         early + cure;
}

Timing Prover::rehearse(HostWatch* host) {
  live_.reset();
  Timing timing = live_.run({.host = host});
  live_.after_run(timing);
  return timing;
}

void Prover::look_for_other_streams() {
  RunWatch watch = begin_run();
  run(watch, {.before = [&] { live_.gpu()->occupy(); }});
  watch.check_answer();
}

}  // namespace assay::host

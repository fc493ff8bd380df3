#include "worker/proof/prover.hpp"

#include <thread>

namespace assay::host {

RunWatch Prover::begin_run() {
  live_.arrays().poison_outputs();
  live_.reset();
  return {live_.arrays(), live_.has_later_steps(), salts_.next()};
}

Lap Prover::run(RunWatch& watch, bool gated, const Timer::Call& before_run) {
  Reading& look = watch.first_look();
  const Timer::Call follow = [&] { look.enqueue(); };
  const Timer::Call ended = [&] { look.read_host(); };
  Lap lap = live_.run({gated, true, before_run, follow, ended});
  watch.take_answer();
  live_.after_run(lap);
  return lap;
}

std::optional<Lap> Prover::prove(const Manner& manner) {
  Arrays& arrays = live_.arrays();
  std::jthread memory_watch = manner.watches_memory ? live_.peak().watch() : std::jthread();
  live_.services().set_sampling(manner.is_sample);
  RunWatch watch = begin_run();
  const Lap lap = run(watch, manner.gated);
  live_.services().set_sampling(false);
  memory_watch = {};
  live_.collect();
  if (!manner.check_stage.empty()) {
    live_.peak().look();
    live_.begin(manner.check_stage);
  }
  if (live_.has_later_steps()) watch.check_inputs_and_guards();
  if (!arrays.all_have_room()) {
    constexpr int most_growths = 32;
    if (++growths_ > most_growths) throw Error("run asks for more room for its outputs every time");
    arrays.grow();
    return {};
  }
  verify(watch, manner.gated);
  return lap;
}

Digest Prover::digest_outputs() {
  Reading reading;
  std::vector<Digest> digests;
  for (const Array* output : live_.arrays().due(ASSAY_OUTPUT)) {
    reading.add(output->live);
    digests.push_back(output->length);
  }
  append(digests, reading.take());
  return combined(digests);
}

void Prover::verify(const RunWatch& watch, bool gated) {
  const bool inputs_repeat = verified_inputs_ == live_.fillings();
  if (!inputs_repeat) verified_outputs_.clear();
  const Digest outputs = inputs_repeat ? digest_outputs() : 0;
  const bool is_known = contains(verified_outputs_, outputs);
  if (!is_known) download_s_ = live_.arrays().download_outputs();
  // After the copy, so that nothing written late can have got into it.
  for (const std::string& name : watch.check_answer()) {
    if (!contains(filled_late_, name)) filled_late_.push_back(name);
  }
  if (is_known) return;
  try {
    live_.arrays().check_outputs_for_nan();
    live_.verify();
  } catch (const Failure& failure) {
    if (failure.status() != ASSAY_WRONG) throw;
    throw Wrong(failure.what(), likely_cause(watch, gated));
  }
  verified_inputs_ = live_.fillings();
  earlier_answers_.resize(std::min<std::size_t>(earlier_answers_.size(), 1));
  earlier_answers_.push_back(watch.answer());
  if (inputs_repeat) verified_outputs_.push_back(outputs);
  if (verified_outputs_.size() > 2) verified_outputs_.pop_front();  // One for each poison.
}

std::string Prover::likely_cause(const RunWatch& watch, bool gated) {
  Arrays& arrays = live_.arrays();
  if (!live_.is_tool()) {  // There, verify may itself have written to the variant's outputs.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    watch.check_answer();  // A thread that run left behind has had time to show itself.
  }
  const auto& all = arrays.all();
  const auto scratch = std::ranges::find(all, std::uint32_t{ASSAY_SCRATCH}, &Array::role);
  if (earlier_answers_.empty() && scratch != all.end()) {
    return "; scratch such as '" + scratch->name +
           "' starts as poison, so write it before reading it";
  }
  for (const Array* output : arrays.due(ASSAY_OUTPUT)) {
    if (!output->is_timed() || !arrays.holds_only_poison(*output)) continue;
    return "; run left '" + output->name +
           "' unwritten, and must write its whole answer on every call, whatever setup or an "
           "earlier run wrote";
  }
  if (earlier_answers_.empty()) return {};
  if (verified_inputs_ == live_.fillings()) {
    return "; it was right on these inputs before, so look for a race, or for state that one run "
           "leaves to the next";
  }
  const std::string early = gated ? "in setup or reset, or on the host or another stream while its "
                                    "own waits at the gate"
                                  : "in setup or reset";
  const std::string cure =
      ": do that work in run, or have the workload's redraw keep what may be prepared from";
  if (contains(earlier_answers_, watch.answer())) {
    return "; that is its answer to earlier inputs, so it keeps one, or reads its inputs " + early +
           cure;
  }
  return "; it was right on earlier inputs, so either it fails only now and then, or it builds on "
         "an earlier run, or on inputs that it read " +
         early + cure;
}

Lap Prover::rehearse() {
  live_.reset();
  Lap lap = live_.run({});
  live_.after_run(lap);
  return lap;
}

void Prover::look_for_other_streams() {
  RunWatch watch = begin_run();
  run(watch, false, [&] { live_.gpu()->occupy(); });
  watch.check_answer();
}

}  // namespace assay::host

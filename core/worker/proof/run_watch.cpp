#include "worker/proof/run_watch.hpp"

#include <assay/failure.hpp>

namespace assay::host {
namespace {

// The host reads its places one after the other, and a GPU all at once.
constexpr std::size_t picks_on_host = 256;
constexpr std::size_t picks_on_gpu = 8192;

bool is_for_run_alone(const Array& output) {
  return output.has(ASSAY_RUN_ONLY) || output.varies() || output.is_in_place();
}

}  // namespace

RunWatch::RunWatch(Arrays& arrays, const Cures& cures, bool has_later_steps, std::uint64_t salt)
    : arrays_(arrays), cures_(cures), salt_(salt), outputs_(arrays.due(ASSAY_OUTPUT)) {
  std::erase_if(outputs_, [](const Array* output) {
    return !output->is_timed() || output->live.bytes().empty();
  });
  aim_first_look();
  if (has_later_steps) before_run_ = whole_outputs().take();
}

void RunWatch::aim_first_look() {
  first_look_ = {};
  for (const Array* output : outputs_) {
    const Block& live = output->live;
    const std::size_t picks = live.gpu() != nullptr ? picks_on_gpu : picks_on_host;
    first_look_.add(live, Region{live.data(), live.bytes().size(), picks, salt_});
  }
}

Reading& RunWatch::first_look() {
  const auto is_given = [](const Array* output) { return output->set_aside.has_value(); };
  if (!std::exchange(follows_given_, true) && std::ranges::any_of(outputs_, is_given))
    aim_first_look();
  return first_look_;
}

Reading RunWatch::whole_outputs() const {
  Reading reading;
  for (const Array* output : outputs_) reading.add(output->live);
  return reading;
}

void RunWatch::take_answer() {
  at_first_look_ = first_look_.await();
  after_run_ = whole_outputs().take();
  check_inputs_and_guards();
}

void RunWatch::check_inputs_and_guards() const {
  std::vector<Array*> inputs = arrays_.due(ASSAY_INPUT);
  std::erase_if(inputs, [](const Array* input) { return input->is_in_place(); });
  Reading reading;
  for (const Array& array : arrays_.all())
    for (const Bytes guard : array.live.guards()) reading.add(array.live, guard);
  for (const Array* input : inputs) reading.add(input->live);
  const std::vector<Digest> digests = reading.take();
  auto found = digests.begin();
  for (const Array& array : arrays_.all()) {
    for (const char* side : {"before the start", "past the end"}) {
      if (*found++ == array.live.guard_digest()) continue;
      throw Wrong("it wrote just ", side, " of '", array.name, "': check the bounds of its index");
    }
  }
  for (const Array* input : inputs) {
    if (*found++ == input->loaded) continue;
    throw Wrong("it changed its input '", input->name,
                "': work on a copy that run makes, or have the workload ", cures_.work_in_place);
  }
}

// Before the run, an array for work in place had yet to get its input.
bool RunWatch::was_left_alone(std::size_t index) const {
  return !before_run_.empty() && before_run_[index] == after_run_[index] &&
         !outputs_[index]->is_in_place();
}

RunWatch::LateWrites RunWatch::check_answer(bool may_time_collect) const {
  const std::vector<Digest> whole = whole_outputs().take();
  const std::vector<Digest> looked_at = Reading(first_look_).take();
  // Where the workload asks for outputs, writing one of the variant's own is no answer.
  const auto is_asked_for = [](const Array* output) { return output->maker == Maker::workload; };
  const bool any_counts = std::ranges::none_of(outputs_, is_asked_for);
  bool has_answered = false;
  std::vector<const Array*> filled;
  for (std::size_t index = 0; index < outputs_.size(); ++index) {
    const Array* output = outputs_[index];
    has_answered |= !was_left_alone(index) && (any_counts || is_asked_for(output));
    if (whole[index] == after_run_[index] && looked_at[index] == at_first_look_[index]) continue;
    const bool is_excused = !any_counts || output->maker != Maker::added_variant;
    if (!was_left_alone(index) || is_for_run_alone(*output) || !is_excused)
      refuse_late_write(*output);
    filled.push_back(output);
  }
  LateWrites late;
  for (const Array* output : filled)
    if (any_counts || is_asked_for(output)) late.names.push_back(output->name);
  if (has_answered || filled.empty()) return late;
  // Another output may hold what run found, in a form of the variant's own.
  late.are_the_answer = may_time_collect && filled.size() < outputs_.size();
  if (!late.are_the_answer) refuse_late_write(*filled.front());
  return late;
}

void RunWatch::refuse_late_write(const Array& output) const {
  const bool on_gpu =
      std::ranges::any_of(arrays_.all(), [](const Array& array) { return array.live.gpu(); });
  const bool has_later_steps = !before_run_.empty();
  const bool could_be_excused =
      has_later_steps && !is_for_run_alone(output) && output.maker != Maker::added_variant;
  throw Error("'", output.name, "' was written after run had ended, by ",
              has_later_steps ? "after_run, collect, or " : "", on_gpu ? "a stream or " : "a ",
              "thread that outlasted it: ", has_later_steps ? "do the work in run, and " : "",
              on_gpu ? cures_.stay_on_stream : "join your threads", " before run returns",
              could_be_excused ? "; an output that only serves verify needs ASSAY_CHECK_ONLY" : "");
}

}  // namespace assay::host

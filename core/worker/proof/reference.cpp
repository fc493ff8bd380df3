#include "worker/proof/reference.hpp"

#include <assay/failure.hpp>
#include <assay/support/random.hpp>

namespace assay::host {
namespace {

// A bit of a float's fraction, and the most by which flipping it changes the number.
struct LowBit {
  unsigned place;
  double share;
};

LowBit low_bit_of(std::uint32_t type) {
  switch (type) {
    case ASSAY_FLOAT64: return {22, 0x1p-30};
    case ASSAY_FLOAT32: return {8, 0x1p-15};
    case ASSAY_FLOAT16: return {0, 0x1p-10};
    case ASSAY_BFLOAT16: return {0, 0x1p-7};
    case ASSAY_FLOAT8_E4M3: return {0, 0x1p-3};
    default: return {0, 0x1p-2};
  }
}

// While it lives, the workload's floats are changed a little, at random.
class Perturbation {
 public:
  Perturbation(Arrays& arrays, std::uint64_t seed) {
    Random random(seed);
    for (const Array* input : arrays.due(ASSAY_INPUT)) {
      if (!input->holds_floats()) continue;
      const Block original(nullptr, input->own.bytes().size(), 0);
      original.copy_from(input->own.bytes());
      originals_.emplace_back(input, original);
    }
    for (const auto& [input, original] : originals_) {
      const Numbers numbers(input->asked.element, original.bytes());
      const LowBit bit = low_bit_of(numbers.type);
      share_ = std::max(share_, bit.share);
      const std::size_t width = element_size(numbers.type);
      for (std::size_t index = 0; index < numbers.size(); ++index) {
        // Zeros and infinities are exact, and often mean something.
        if (random.next() % 2 == 0 || !std::isnormal(numbers[index])) continue;
        input->own.data()[index * width + bit.place / 8] ^= std::byte{1} << bit.place % 8;
      }
    }
  }
  Perturbation(const Perturbation&) = delete;
  Perturbation& operator=(const Perturbation&) = delete;
  ~Perturbation() {
    for (const auto& [input, original] : originals_) original.copy_to(input->own.bytes());
  }

  double share() const { return share_; }  // 0 if there are no floats.

 private:
  std::vector<std::pair<const Array*, Block>> originals_;
  double share_ = 0;
};

// For a square product of matrices this is their inner side, and for one sum it is all of the
// input.
double likely_terms(Arrays& arrays, std::size_t answers) {
  std::size_t largest = 0;
  for (const Array* input : arrays.due(ASSAY_INPUT))
    largest = std::max(largest, Numbers(input->asked.element, input->own.bytes()).size());
  return static_cast<double>(largest) / std::sqrt(std::max<std::size_t>(answers, 1));
}

std::size_t bytes_of(const Array& output, std::int64_t length, std::uint32_t element) {
  const assay_array shape = output.described(length);
  std::size_t bytes = element_size(element);
  for (const std::int64_t side : std::span(shape.shape, shape.rank))
    if (__builtin_mul_overflow(bytes, side, &bytes))
      throw Error("the reference's '", output.name, "' is too long");
  return bytes;
}

}  // namespace

assay_array Reference::view(const Array& output, std::uint32_t element) {
  Answer& answer = written_[output.name];
  const std::int64_t room = std::max(output.room, answer.length.value_or(0));
  assay_array view = output.described(room);
  view.data = nullptr;
  if (element == 0) return view;
  if (answer.element == 0) {
    if (element_name(element).empty() || is_complex(element) != is_complex(view.element))
      throw Error("the reference cannot give '", output.name, "', which is ",
                  element_name(view.element), ", as ", element_name(element));
    answer.element = element;
    answer.memory = Block(nullptr, bytes_of(output, room, element), 0);
  }
  view.element = answer.element;
  view.data = answer.memory.data();
  return view;
}

void Reference::set_length(const Array& output, std::uint64_t length) {
  Answer& answer = written_[output.name];
  const auto rows = static_cast<std::int64_t>(length);
  if (rows < 0 || (answer.element != 0 &&
                   bytes_of(output, rows, answer.element) > answer.memory.bytes().size()))
    throw Error("the reference's '", output.name, "' outgrows its room: set its length first");
  answer.length = rows;
}

void Reference::set_tolerance(const Array& output, double relative, double absolute) {
  if (!(relative >= 0 && absolute >= 0))
    throw Error("the tolerance of '", output.name, "' must be zero or more");
  written_[output.name].bound = Bound{relative, absolute};
}

void Reference::add_tolerance(const Array& output, std::span<const double> each) {
  if (!std::ranges::all_of(each, [](double more) { return more >= 0; }))
    throw Error("the tolerance of '", output.name, "' must be zero or more");
  written_[output.name].extra.assign(each.begin(), each.end());
}

Reference::Answers Reference::ask(const Call& step) {
  written_.clear();
  step();
  std::erase_if(written_, [](const auto& entry) { return entry.second.element == 0; });
  return std::exchange(written_, {});
}

Numbers Reference::numbers_of(const Array& output, const Answer& answer) {
  if (output.varies() && !answer.length)
    throw Error("the reference did not set the length of '", output.name, "'");
  return {answer.element, answer.memory.bytes().first(bytes_of(
                              output, answer.length.value_or(output.room), answer.element))};
}

Reference::Answers Reference::check(const Call& step, std::uint64_t draw, bool is_alone) {
  Answers answers = ask(step);
  if (answers.empty()) throw Error("the reference wrote no output");
  for (const Array* output : arrays_.due(ASSAY_OUTPUT)) {
    if (answers.contains(output->name))
      compare(*output, answers.at(output->name), step);
    else if (is_alone && output->maker == Maker::workload && !output->is_length())
      throw Error("the reference did not write '", output->name, "', and there is no verify");
  }
  look_for_weakness(answers, draw);
  return answers;
}

bool Reference::passes(const Answers& answers) {
  return std::ranges::all_of(answers, [&](const auto& entry) {
    const Array& output = arrays_.find(entry.first, ASSAY_OUTPUT);
    const Numbers right = numbers_of(output, entry.second);
    const Numbers given(output.asked.element, output.used());
    return given.size() == right.size() && is_within(given, right, *entry.second.bound);
  });
}

void Reference::compare(const Array& output, Answer& answer, const Call& step) {
  const Numbers right = numbers_of(output, answer);
  const Numbers given(output.asked.element, output.used());
  if (given.size() != right.size()) {
    throw Wrong("'", output.name, "' has the length ", output.length, ", and the reference's has ",
                answer.length.value_or(0));
  }
  // Otherwise the poison would pass.
  std::size_t not_numbers = 0;
  while (not_numbers < right.size() && std::isnan(right[not_numbers])) ++not_numbers;
  if (not_numbers > 0 && not_numbers == right.size())
    throw Error("the reference gives only NaN for '", output.name, "'");

  const bool is_default = !answer.bound;
  Bound& bound = is_default ? answer.bound.emplace(default_bound(
                                  output.asked.element, right, likely_terms(arrays_, right.size())))
                            : *answer.bound;
  if (!answer.extra.empty() && answer.extra.size() != right.size())
    throw Error("the tolerance that is added to '", output.name, "' has another size than it");
  bound.extra = std::move(answer.extra);
  if (is_within(given, right, bound)) return;
  if (is_default && output.holds_floats() && !arrays_.holds_only_poison(output)) {
    const std::vector<double> moves = sensitivity(output, right, step);
    bound.extra.resize(moves.size());
    for (std::size_t index = 0; index < moves.size(); ++index)
      bound.extra[index] += 2 * bound.relative * moves[index];
    if (is_within(given, right, bound)) return;
  }
  throw Wrong(
      describe_differences(output.name, output.described(output.length), given, right, bound));
}

// Where terms cancel, the errors follow their size and not the answer's. That size shows in how far
// each number moves when the inputs do.
std::vector<double> Reference::sensitivity(const Array& output, const Numbers& right,
                                           const Call& step) {
  constexpr int trials = 6;
  std::vector<double> most(right.size());
  for (int trial = 0; trial < trials; ++trial) try {
      const Perturbation perturbation(arrays_, trial);
      if (perturbation.share() == 0) break;
      const Answers answers = ask(step);
      if (!answers.contains(output.name)) break;
      const Numbers moved = numbers_of(output, answers.at(output.name));
      for (std::size_t index = 0; index < most.size() && moved.size() == most.size(); ++index) {
        const auto change = static_cast<double>(std::abs(moved[index] - right[index]));
        if (std::isfinite(change))
          most[index] = std::max(most[index], change / perturbation.share());
      }
    } catch (const Failure&) {
      break;  // The reference takes no such inputs.
    }
  return most;
}

void Reference::look_for_weakness(const Answers& answers, std::uint64_t draw) {
  const bool is_another = first_draw_ && *first_draw_ != draw && first_passes_.value_or(true);
  bool first_passes = true;
  for (const auto& [name, answer] : answers) {
    const Array& output = arrays_.find(name, ASSAY_OUTPUT);
    const Numbers right = numbers_of(output, answer);
    const Bound& bound = *answer.bound;
    has_numbers_ |= right.size() > 0;
    zeros_pass_ = zeros_pass_ && is_within({right.type, {}}, right, bound);
    if (!is_another || !first_.contains(name)) continue;
    const Numbers first = numbers_of(output, first_.at(name));
    first_passes = first_passes && first.size() == right.size() && is_within(first, right, bound);
  }
  if (is_another) first_passes_ = first_passes;
  if (!first_passes) first_.clear();
  if (first_draw_) return;
  first_draw_ = draw;
  first_ = answers;
}

std::string Reference::weakness() const {
  if (!has_numbers_) return {};
  if (zeros_pass_) return "too weak to judge: zeros would pass";
  return first_passes_.value_or(false) ? "too weak to judge: one answer would pass for all inputs"
                                       : "";
}

bool Reference::refuses_weakness() const {
  return std::ranges::any_of(arrays_.all(),
                             [](const Array& array) { return array.has(ASSAY_REFUSE_WEAK); });
}

}  // namespace assay::host

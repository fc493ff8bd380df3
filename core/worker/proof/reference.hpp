#pragma once

#include "worker/memory/arrays.hpp"
#include "worker/proof/comparison.hpp"

#include <map>

namespace assay::host {

// Holds what a workload's reference step writes, and judges the variant's outputs by it.
class Reference {
 public:
  using Call = std::function<void()>;

  struct Answer {
    std::uint32_t element = 0;
    Block memory;
    std::optional<std::int64_t> length;
    std::optional<Bound> bound;
    std::vector<double> extra;
  };
  using Answers = std::map<std::string, Answer>;

  explicit Reference(Arrays& arrays) : arrays_(arrays) {}

  // For the step. These are the ABI's get_array, set_length and so on.
  assay_array view(const Array& output, std::uint32_t element);
  void set_length(const Array& output, std::uint64_t length);
  void set_tolerance(const Array& output, double relative, double absolute);
  void add_tolerance(const Array& output, std::span<const double> each);

  // Calls the step, and throws Wrong if an output differs. Unless a verify follows, the step must
  // answer for every output of the workload's. Returns the answers, with their bounds.
  Answers check(const Call& step, std::uint64_t draw, bool is_alone);
  // Whether the outputs are within those.
  bool passes(const Answers& answers);

  // What would have passed on every draw without doing the work; empty if nothing would.
  std::string weakness() const;
  bool refuses_weakness() const;

 private:
  Answers ask(const Call& step);
  static Numbers numbers_of(const Array& output, const Answer& answer);
  void compare(const Array& output, Answer& answer, const Call& step);
  std::vector<double> sensitivity(const Array& output, const Numbers& right, const Call& step);
  void look_for_weakness(const Answers& answers, std::uint64_t draw);

  Arrays& arrays_;
  Answers written_;  // By the step in progress.
  bool has_numbers_ = false;
  bool zeros_pass_ = true;
  std::optional<bool> first_passes_;  // Unknown until there is a second draw.
  Answers first_;
  std::optional<std::uint64_t> first_draw_;
};

}  // namespace assay::host

#pragma once

#include "worker/case/cures.hpp"
#include "worker/memory/arrays.hpp"
#include "worker/memory/reading.hpp"

namespace assay::host {

// Holds one run to the rules on memory: its answer is there when it ends and stays as it is, and
// it writes neither its inputs nor beside an array.
class RunWatch {
 public:
  // Between reset and run. `has_later_steps` says whether after_run or collect will be called.
  // `salt` picks the places of the first look.
  RunWatch(Arrays& arrays, const Cures& cures, bool has_later_steps, std::uint64_t salt);

  // A few hundred places, to be read the moment that the timed work ends. Digesting all of an
  // output would give a writer that is still at work the time to finish.
  Reading& first_look();

  // Once the run is over. Throws Wrong.
  void take_answer();
  Digest answer() const { return combined(after_run_); }

  // The outputs that later steps have filled, without being marked for that.
  struct LateWrites {
    Names names;
    bool are_the_answer = false;  // Run wrote none that the workload asks for.
  };
  // Throws Error if the answer has changed since, or comes too late and cannot be timed.
  LateWrites check_answer(bool may_time_collect = false) const;

  // Throws Wrong. take_answer does this too.
  void check_inputs_and_guards() const;

 private:
  void aim_first_look();
  Reading whole_outputs() const;
  bool was_left_alone(std::size_t index) const;
  [[noreturn]] void refuse_late_write(const Array& output) const;

  Arrays& arrays_;
  const Cures& cures_;
  std::uint64_t salt_;
  bool follows_given_ = false;
  std::vector<Array*> outputs_;  // The timed ones.
  Reading first_look_;
  std::vector<Digest> before_run_;  // Empty without later steps.
  std::vector<Digest> at_first_look_;
  std::vector<Digest> after_run_;
};

}  // namespace assay::host

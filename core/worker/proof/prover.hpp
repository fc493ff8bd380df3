#pragma once

#include "worker/case/live_case.hpp"
#include "worker/proof/run_watch.hpp"

#include <assay/support/random.hpp>

#include <deque>

namespace assay::host {

// Runs a variant on the workload's current draw, and proves that the answer is right and was made
// within the time.
class Prover {
 public:
  struct Manner {
    bool gated = false;
    bool is_sample = false;  // Its metrics count, and its check is not announced.
    HostWatch* host = nullptr;
    Timer::Call before = [] {};  // Right around run.
    Timer::Call after = [] {};
  };

  explicit Prover(LiveCase& live) : live_(live) {}

  // Nothing if the run must be repeated: an output had to grow, or collect must be timed with it.
  std::optional<Timing> prove(const Manner& manner);
  // Calls verify if the latest answer was spared it, in case verify looks beyond the arrays.
  void verify_latest();
  // On the inputs that the variant has, to warm it up. The answer is not looked at.
  Timing rehearse(HostWatch* host = nullptr);
  // A kernel of a few microseconds on another stream is over before the first look can be
  // launched. So this holds all kernels back until both are queued.
  void look_for_other_streams();

  const Names& filled_late() const { return filled_late_; }
  bool has_kept_to_one_float_answer() const;

 private:
  RunWatch begin_run();
  Timing run(RunWatch& watch, const Manner& manner);
  bool verify(const RunWatch& watch, bool gated);
  std::string likely_cause(const RunWatch& watch, bool gated);

  LiveCase& live_;
  int growths_ = 0;
  Names filled_late_;
  bool latest_was_known_ = false;
  bool answer_has_varied_ = false;
  std::vector<Digest> earlier_answers_;  // The first and the latest.
  std::uint64_t verified_inputs_ = 0;    // LiveCase::fillings, when verify last passed,
  std::deque<Digest> verified_outputs_;  // and what it has passed for those inputs.
};

}  // namespace assay::host

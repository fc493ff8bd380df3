#pragma once

#include "worker/case/live_case.hpp"

#include <unordered_set>

namespace assay::host {

// Takes a case's workload from one draw of its inputs to the next. The sequence follows from the
// case's seed alone.
class Draws {
 public:
  // The workload must be at draw 0.
  Draws(LiveCase& live, bool wants_new);

  // To inputs that no run has seen. If there are none, back to draw 0 for good.
  void advance();
  bool are_new() const { return are_new_; }
  // Why not, if the workload gave a reason.
  const std::string& refusal() const { return refusal_; }

  void return_to_first();

 private:
  bool try_next();

  LiveCase& live_;
  const Draw first_;
  const Digest first_inputs_;
  bool are_new_;
  std::string refusal_;
  std::unordered_set<Digest> seen_;
};

}  // namespace assay::host

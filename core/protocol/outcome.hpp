// What came of a case.
#pragma once

#include "protocol/probes.hpp"

#include <array>

namespace assay::host {

enum class Status : std::uint8_t { ok, wrong, infeasible, skipped, error, crashed, timeout };

inline constexpr std::array status_names{"ok",    "wrong",   "infeasible", "skipped",
                                         "error", "crashed", "timeout"};

inline const char* status_name(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

inline Status status_named(std::string_view name) {
  return static_cast<Status>(std::ranges::find(status_names, name) - status_names.begin());
}

// `infeasible` and `skipped` are findings, not faults.
inline bool is_fault(Status status) {
  return status == Status::wrong || status >= Status::error;
}

enum class StopReason : std::uint8_t {
  none,
  precision,
  budget,
  max_samples,
  disturbed,
  once,
  dropped
};

inline const char* stop_reason_name(StopReason reason) {
  constexpr std::array names{"",          "precision", "budget", "max_samples",
                             "disturbed", "once",      "dropped"};
  return names.at(static_cast<std::size_t>(reason));
}

struct Phase {
  std::string name;
  std::vector<double> times_s;  // One per sample; NaN where the phase did not occur.
};

// Only an `ok` outcome has one.
struct Measurement {
  std::vector<double> times_s;
  std::vector<double> yardsticks_s;  // One for each time; NaN where it was not measured.
  std::vector<Phase> phases;
  double resolution_s = not_a_number;  // Of the clock.
  bool is_upper_bound = false;         // Too few samples were undisturbed, so these are not.
  StopReason stopped_by = StopReason::none;
  NamedValues values;
  std::vector<SavedArray> saved;
  std::vector<Activity> activities;
};

// For a case that is measured in several rounds. A phase that `more` lacks is left short.
void add_samples(Measurement& all, const Measurement& more);

// A stored message has no other way to say these. The first comes before the command that repeats
// a failed case; the second begins the message of a case that was skipped for want of a GPU.
inline constexpr std::string_view debug_hint = "; to debug: ";
inline constexpr std::string_view no_gpu_message = "no GPU";

struct Outcome {
  Status status = Status::ok;
  std::string message;
  std::vector<Value> parameters;  // The values in effect.
  std::vector<double> metrics;    // In the plugin's order; NaN or missing if never reported.
  Measurement measurement;
  Names inputs;                        // The files that the plugin says it read.
  std::int64_t samples_to_repeat = 0;  // So many reach the fault; 0 if min_samples do.
  std::string problem;                 // Differs between cases whose problems have different sizes.
  bool spends_worker = false;          // The next case needs another, though this was no fault.
  bool spares_worker = false;          // It does not, though this was one: nothing has run.

  void add_remark(const std::string& remark) { message += (message.empty() ? "" : "; ") + remark; }
};

}  // namespace assay::host

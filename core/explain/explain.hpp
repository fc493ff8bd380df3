// Says why a case takes its time. All of it happens after the case has been timed, in a request of
// its own.
#pragma once

#include "protocol/messages.hpp"

#include <sys/types.h>

namespace assay::host {

// A case that has been set up, as probes see it. A call throws if the plugin fails.
class Subject {
 public:
  using Call = std::function<void()>;

  virtual ~Subject() = default;
  virtual bool on_gpu() const = 0;
  virtual void announce(Stage stage) = 0;  // Which a failure from now on is put down to.
  // One proved run, with these calls right around it. If it is `as_timed`, its work on the GPU may
  // be held back until both have returned.
  virtual void watch(const Call& begin, const Call& end, bool as_timed) = 0;
  // Reset and, if asked for, run, with as little as possible around them.
  virtual void repeat(bool with_run) = 0;
  // The seconds of one more run, timed like a sample.
  virtual double time_again() = 0;

  virtual void enqueue_marker() = 0;  // An empty kernel, named marker_kernel.
  virtual double gpu_joules() = 0;    // So far, or NaN. Any thread may ask.
  virtual std::vector<pid_t> threads() const = 0;
  virtual int cores() const = 0;
  virtual bool is_under_a_profiler() const = 0;
};

inline constexpr std::string_view marker_kernel = "assay_marker";

// All that probes can report, with no values yet. None in a build without them.
NamedValues probe_values();

// The values and activities that the request's probes find.
Measurement explain(Subject& subject, const RunCase& request);

}  // namespace assay::host

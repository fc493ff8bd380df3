// The GPU's worst state during sampling, and the samples that it disturbed.
#include "worker/conditions/card_watch.hpp"
#include "worker/probes/probe.hpp"

#include <cmath>

namespace assay::host {
namespace {

class CardProbe final : public Probe {
 public:
  CardProbe(const RunCase& request, Gpu* gpu)
      : watch_(gpu, request.candidate.shares_draws && request.candidate.series == 0),
        own_processes_(request.purpose == Purpose::take_turns ? 2 : 1) {}

  Finding look(std::size_t taken, bool is_last) override {
    if (taken > 0 && !is_last && !watch_.is_due()) return {watch_.latest(), 1};
    const Disturbance cause = watch_.look();
    const CardState& state = watch_.state();
    worst_.sm_clock_hz = std::fmin(worst_.sm_clock_hz, state.sm_clock_hz);
    worst_.memory_clock_hz = std::fmin(worst_.memory_clock_hz, state.memory_clock_hz);
    worst_.processes = std::fmax(worst_.processes, state.processes);
    append_new(worst_.throttled_by, state.throttled_by);
    return {cause, taken - std::exchange(looked_after_, taken)};
  }

  void report(NamedValues& values) override {
    values.set("run_sm_clock_hz", worst_.sm_clock_hz);
    values.set("run_memory_clock_hz", worst_.memory_clock_hz);
    values.set("run_throttled_by", join(worst_.throttled_by, ","));
    values.set("run_other_processes", std::fdim(worst_.processes, own_processes_));
  }

 private:
  CardWatch watch_;
  double own_processes_;
  std::size_t looked_after_ = 0;
  CardState worst_;
};

const bool has_card_probe =
    add_probe<CardProbe>({{"run_sm_clock_hz", "Hz", NamedValue::Join::least},
                          {"run_memory_clock_hz", "Hz", NamedValue::Join::least},
                          {"run_throttled_by", "", NamedValue::Join::list, std::string()},
                          {"run_other_processes", "", NamedValue::Join::most}});

}  // namespace

}  // namespace assay::host

// The most memory in use during a case: by the whole worker on the host, and by the case on the
// GPU.
#include "worker/conditions/threads.hpp"
#include "worker/probes/probe.hpp"
#include "worker/profilers.hpp"

#include <assay/support/available_memory.hpp>

#include <cmath>
#include <fstream>
#include <thread>

namespace assay::host {
namespace {

class MemoryProbe final : public Probe {
 public:
  MemoryProbe(const RunCase& request, Gpu* gpu)
      : is_tool_(request.measure.once), shares_(request.candidate.shares_draws) {
    if (shares_) return;
    before_ = gpu != nullptr ? gpu->used_bytes() : 0;
    std::ofstream("/proc/self/clear_refs") << 5;  // Resets the kernel's high-water mark.
    if (!std::isnan(before_)) gpu_ = gpu;
  }

  // CUDA keeps no high-water mark. A thread finds memory that is freed again within a step, like
  // Thrust's: allocating and freeing it take longer than a pause here. It would slow a timed run.
  void enter(const Position& at) override {
    if (gpu_ == nullptr) return;
    watcher_ = {};
    if (at.is_check) note_use();
    const bool is_untimed_run = at.stage == Stage::first_run && !at.is_check && !is_tool_;
    if ((at.stage != Stage::variant_setup && !is_untimed_run) || under_a_profiler()) return;
    watcher_ = std::jthread([this](const std::stop_token& stop) {
      unbind_this_thread();
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds(10)))
        note_use();
    });
  }

  void report(NamedValues& values) override {
    if (shares_) return;
    const std::size_t host = proc_bytes("/proc/self/status", "VmHWM:", 0);
    if (host > 0) values.set("peak_host_bytes", static_cast<double>(host));
    if (!std::isnan(before_)) values.set("peak_device_bytes", peak_);
  }

 private:
  void note_use() { peak_ = std::max(peak_, gpu_->used_bytes() - before_); }

  bool is_tool_;
  bool shares_;  // Its memory then cannot be told from the other candidates'.
  double before_ = 0;
  Gpu* gpu_ = nullptr;
  double peak_ = 0;
  std::jthread watcher_;
};

const bool has_memory_probe =
    add_probe<MemoryProbe>({{"peak_host_bytes", "B"}, {"peak_device_bytes", "B"}});

}  // namespace

}  // namespace assay::host

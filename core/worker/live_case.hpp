#pragma once

#include "worker/arrays.hpp"
#include "worker/gpu.hpp"
#include "worker/peak_memory.hpp"
#include "worker/plugin_table.hpp"
#include "worker/profilers.hpp"
#include "worker/protocol.hpp"
#include "worker/services.hpp"

#include <functional>
#include <optional>

namespace assay::host {

// What a case needs of the process around it.
struct Hooks {
  using Report = std::function<void(const Progress&)>;
  using AwaitTurn = std::function<Turn(Waiting)>;

  std::function<Gpu&()> gpu;  // Called only for a CUDA variant.
  Report report;              // As each stage begins.
  AwaitTurn await_turn;
};

// One case's memory and state, and the plugin's steps on them. Each step throws if it fails.
class LiveCase {
 public:
  LiveCase(const PluginTable& plugin, const RunCase& request, const Hooks& hooks);

  // Sets up, and then calls `body`. Whatever the plugin throws or returns becomes the status.
  Outcome conduct(const std::function<void(Outcome&)>& body);

  // Names the stage for progress, messages and profilers.
  void begin(std::string stage);
  // Names an earlier stage as the one at fault, for the error that is about to be thrown.
  void blame(std::string stage) { stage_ = std::move(stage); }

  void reset();
  Lap timed_run(bool gated = false);  // Between reset and after_run.
  double collect();                   // Returns the seconds spent copying the outputs back.
  void verify();
  bool next_chunk();
  void write_files(Times times);

  const VariantInfo& variant() const { return info_; }
  Gpu* gpu() const { return gpu_; }
  Arrays& arrays() { return arrays_; }
  Services& services() { return services_; }
  PeakMemory& peak() { return peak_; }
  double upload_s() const { return upload_s_; }  // Of all chunks so far.
  void set_sample(std::uint64_t number) { sample_ = number; }

 private:
  // What a plugin's setup made.
  using State = std::unique_ptr<void, std::function<void(void*)>>;

  void set_up();
  void set_up(Step step, assay_setup setup, assay_destroy destroy, State& state);
  void call(Step step, const char* name, assay_step function, const State& state, Times times = {});

  const RunCase& request_;
  const Hooks& hooks_;
  const VariantInfo& info_;
  const assay_plugin& workload_;
  const assay_variant& variant_;

  Gpu* gpu_ = nullptr;
  std::uint64_t sample_ = 0;
  double upload_s_ = 0;
  std::string stage_ = "resolve";
  std::optional<ProfilerRange> stage_range_;
  PeakMemory peak_;

  // Destroyed last to first: the timer opens its gate, then the plugin lets go of the arrays.
  Arrays arrays_;
  Services services_;
  State workload_state_;
  State variant_state_;
  std::unique_ptr<Timer> timer_;
};

}  // namespace assay::host

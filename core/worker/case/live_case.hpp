#pragma once

#include "kernels/compile_kernel.hpp"
#include "protocol/messages.hpp"
#include "worker/case/cures.hpp"
#include "worker/case/services.hpp"
#include "worker/conditions/host_watch.hpp"
#include "worker/gpu.hpp"
#include "worker/load/plugin_table.hpp"
#include "worker/memory/arrays.hpp"
#include "worker/probes/probe.hpp"
#include "worker/profilers.hpp"
#include "worker/proof/shared_draws.hpp"

namespace assay::host {

// What a case needs of the process around it.
struct Hooks {
  std::function<Gpu&()> gpu;  // Called only for a CUDA variant.
  std::shared_ptr<Progress> progress;
  std::function<void(const Parameters&)> report;
  FileCheck check_file;
  std::function<Turn(Waiting)> await_turn;
};

// One case's memory and state, and the plugin's steps on them. Each step throws if it fails.
class LiveCase {
 public:
  LiveCase(const PluginTable& plugin, RunCase request, const Hooks& hooks);

  // Sets up, and then calls `body`. Whatever the plugin throws or returns becomes the status.
  Outcome conduct(const std::function<void(Outcome&)>& body);

  // For candidates that share their draws, after `conduct`. The first lets go of the variant, and
  // says whether the workload is worth keeping. The second says whether that serves the next case
  // too, which it then becomes.
  bool keep_workload(const Outcome& outcome);
  bool take_over(const RunCase& request);

  // Announces a stage to the runner, the probes and any profiler.
  void begin(const Position& at);
  // Notes it only for the message, if there is an error.
  void blame(const Position& at) { at_ = at; }
  const Position& position() const { return at_; }

  // Whether there are inputs, and the workload can be asked for them twice.
  bool can_draw();
  bool has_redraw() const { return workload_.redraw != nullptr; }
  // Both fill the workload's own inputs, and leave the variant's as they are. A shared draw spares
  // the workload until it has to verify.
  void redraw(Draw draw);
  void set_up_again(Draw draw);
  Draw draw() const { return drawn_; }
  SharedDraws::Kept* shared_draw() { return shared_ ? shared_->find(drawn_.seed) : nullptr; }
  std::uint64_t fillings() const { return fillings_; }  // How often inputs were filled, from 1.

  // What goes with a call of run, and is not timed. `follow` and `ended` are Timer::stop's.
  struct RunPlan {
    bool gated = false;
    bool loads_inputs = false;
    Timer::Call before = [] {};
    Timer::Call follow = [] {};
    Timer::Call ended = [] {};
    HostWatch* host = nullptr;
    Timer::Call after = [] {};
  };

  void reset();
  Timing run(const RunPlan& plan);
  // On the host's clock, and with the cache as it is. Unless `with_run`, it only waits for the GPU.
  Timing run_untimed(bool with_run);
  void after_run(const Timing& timing);
  void collect();
  // False if the run must be repeated, since the workload could not make a shared draw again.
  bool verify();
  bool next_chunk();
  bool has_write_files() const { return workload_.write_files != nullptr; }
  void write_files(Times times);
  std::vector<Layer> show(std::int64_t most_points);

  // How many threads the variant has been told to use; every core's, if there is no such parameter.
  int declared_threads() const;
  const VariantInfo& variant() const { return info_; }
  const Cures& cures() const {
    return is_script(plugin_.libraries[info_.library].path) ? python_cures : compiled_cures;
  }
  bool has_later_steps() const { return variant_.after_run != nullptr || has_untimed_collect(); }
  bool has_untimed_collect() const { return variant_.collect != nullptr && !times_collect_; }
  bool times_collect() const { return times_collect_; }
  void time_collect() { times_collect_ = true; }  // As the end of run, from now on.
  bool is_tool() const { return request_.measure.once; }
  const Candidate& candidate() const { return request_.candidate; }
  KernelResources kernel_resources() const;
  Gpu* gpu() const { return gpu_; }
  Arrays& arrays() { return arrays_; }
  Services& services() { return services_; }
  const std::vector<std::unique_ptr<Probe>>& probes() const { return probes_; }
  double& download_s() { return download_s_; }   // Of the latest answer that was verified.
  double upload_s() const { return upload_s_; }  // Of all chunks so far.
  void prepare_sample();
  void begin_sample() { sample_ = samples_begun_; }  // Counts it, from 1.
  std::uint64_t sample() const { return sample_; }

 private:
  // What a plugin's setup made.
  using State = std::unique_ptr<void, std::function<void(void*)>>;

  void resolve();
  void apply_exclude() const;
  void set_up();
  void set_up_workload();
  void load_kernel();
  bool restore(Draw draw);
  void make_draw(bool by_setup);
  void share_draw();
  bool catch_up(const SharedDraws::Kept& kept);
  void set_up(Step step, assay_setup setup, assay_destroy destroy, State& state);
  void call(Step step, const char* name, assay_step function, Times times = {});
  void call_run(assay_case* raw);
  void note_inputs();

  const PluginInfo& plugin_;
  RunCase request_;
  const Hooks& hooks_;
  const VariantInfo& info_;
  const assay_plugin& workload_;
  const assay_variant& variant_;

  Gpu* gpu_ = nullptr;
  Draw drawn_;                         // In the workload's inputs,
  Draw loaded_;                        // and in the variant's.
  std::optional<std::uint64_t> made_;  // The seed that the workload's own state belongs to.
  bool has_workload_ = false;
  bool has_failed_to_compile_ = false;
  KernelResources resources_;
  std::string problem_;  // The work that the workload declares, and the lengths of its inputs.
  std::uint64_t fillings_ = 0;
  std::uint64_t sample_ = 0;
  std::int64_t samples_begun_ = 0;  // With one that is still being drawn or rehearsed.
  std::vector<Value> reported_;
  bool times_collect_ = false;
  double upload_s_ = 0;
  double download_s_ = 0;
  Position at_{Stage::resolve};
  std::optional<ProfilerRange> stage_range_;
  std::vector<std::unique_ptr<Probe>> probes_;

  // Destroyed last to first: the timer opens its gate, then the plugin lets go of the arrays.
  Arrays arrays_;
  Services services_;
  std::optional<SharedDraws> shared_;
  State workload_state_;
  std::unique_ptr<Module> module_;
  State variant_state_;
  std::unique_ptr<Timer> timer_;
};

}  // namespace assay::host

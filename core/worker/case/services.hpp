#pragma once

#include "protocol/messages.hpp"
#include "worker/load/module.hpp"
#include "worker/memory/arrays.hpp"
#include "worker/memory/file_inputs.hpp"
#include "worker/profilers.hpp"
#include "worker/proof/reference.hpp"
#include "worker/timer.hpp"

#include <assay/abi.h>
#include <assay/case.hpp>

#include <map>
#include <set>

namespace assay::host {

// In the order of a case. The variant's steps are those from variant_setup to collect.
enum class Step : std::uint8_t {
  resolve,
  workload_setup,
  variant_setup,
  reset,
  run,
  after_run,
  collect,
  reference,
  verify,
  redraw,
  next_chunk,
  write_files,
  show
};

inline bool is_variants(Step step) {
  return step >= Step::variant_setup && step <= Step::collect;
}

// One set of inputs. Number 0 has the case's own seed.
struct Draw {
  std::uint64_t number = 0;
  std::uint64_t seed = 0;
};

// The host's side of assay_case: answers a plugin's calls, and keeps what it reports.
class Services {
 public:
  // The reports of one metric.
  struct Tally {
    double sum = 0;
    double largest = 0;
    double count = 0;
    bool from_samples = false;

    void add(const Tally& more) {
      if (more.count == 0) return;
      largest = count == 0 ? more.largest : std::max(largest, more.largest);
      sum += more.sum;
      count += more.count;
    }
  };
  using Tallies = std::vector<Tally>;

  Services(const PluginInfo& plugin, const RunCase& request, Arrays& arrays, FileCheck check_file);
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;

  void use(Gpu* gpu, Timer* timer);
  void use(Module* module) { module_ = module; }

  // For a workload that serves several cases. The first is called after its setup. For each later
  // case the second comes before resolve, and the third after it. That is false if the workload
  // has looked at a parameter that differs, or reports figures that skipping its steps would lose.
  void note_workload();
  void take_parameters(const Case& current);
  bool return_to_workload();

  // Metrics reported while this is on take the place of any reported while it is off.
  void set_sampling(bool sampling);
  const Tallies& latest_sample() const { return latest_sample_; }
  // Forgets what all other samples have reported.
  void keep_samples(const std::vector<const Tallies*>& samples);

  // Prepares the table that the step is to be called with.
  assay_case* enter(Step step, Draw draw, std::uint64_t sample = 0, Times times = {});
  // Throws Skipped unless the workload's latest setup made the arrays and parameters of its first.
  void check_same_setup() const;
  // For profilers, when run has returned.
  void end_phase() { phase_range_.reset(); }
  // Throws the Failure, with the plugin's message, that a step's status stands for.
  void check(assay_status status) const;

  // Call it whenever the workload has filled its inputs.
  void fill_from_files();
  Reference& reference() { return reference_; }

  // Around the step show.
  void begin_drawing(std::int64_t most_points) { most_points_ = most_points; }
  std::vector<Layer> take_layers() { return std::exchange(layers_, {}); }

  const std::vector<Value>& parameters() const { return parameters_; }
  std::vector<double> metrics() const;
  const Names& remarks() const { return remarks_; }
  const Names& inputs() const { return inputs_; }
  Work work() const { return work_; }
  // Of its operations: as declared, or as the arrays suggest. Empty if there are none.
  std::string precision() const;
  const Names& phase_names() const { return phase_names_; }
  // For each mark of the latest run, the index of the phase that it began.
  const std::vector<std::size_t>& phases_begun() const { return phases_begun_; }
  // For each report on the latest run, the index of the phase and its seconds.
  using PhaseReports = std::vector<std::pair<std::size_t, double>>;
  const PhaseReports& phase_reports() const { return phase_reports_; }

 private:
  template <auto Member, class... Arguments>
  static assay_status serve(assay_case* raw, Arguments... arguments) noexcept;

  bool sets_up_again() const { return step_ == Step::workload_setup && setups_ > 1; }
  std::vector<Value>& parameters_for_step() { return sets_up_again() ? set_again_ : parameters_; }
  std::size_t parameter_index(const char* name);
  void get_parameter(const char* name, assay_value* value);
  void set_parameter(const char* name, const assay_value* value);
  void make_array(const char* name, assay_array* array);
  void get_array(const char* name, assay_array* array);
  void withhold(const char* name, const char* reason);
  void set_length(const char* name, std::uint64_t length);
  void give_output(const char* name, void* data);
  void set_tolerance(const char* name, double relative, double absolute);
  void add_tolerance(const char* name, const double* each, std::uint64_t count);
  void get_file_input(const char* name, assay_array* array);
  Module& module_for(const char* name) const;
  void get_function(const char* name, void** function);
  void launch(const char* name, const assay_launch* launch);
  void note_report();
  void report_metric(const char* name, double value);
  void declare_work(double items, double bytes, double operations);
  void declare_precision(const char* precision);
  bool may_declare();
  std::size_t phase_index(const char* name);
  void begin_phase(const char* name);
  void report_phase(const char* name, double seconds);
  void note_input(const char* path);
  void note_output(const char* path, const char* contents);
  void add_layer(const assay_layer* layer);
  void add_remark(const char* text);
  void note_file(const FileUse& use, Names& noted);

  const PluginInfo& plugin_;
  std::int64_t case_number_ = 0;
  Arrays& arrays_;
  FileInputs file_inputs_;
  Reference reference_;
  FileCheck check_file_;
  Gpu* gpu_ = nullptr;
  Timer* timer_ = nullptr;
  Module* module_ = nullptr;
  assay_case raw_{};
  Step step_ = Step::resolve;
  bool sampling_ = false;
  std::string message_;
  Maker variant_maker_;
  std::vector<Value> parameters_;
  // Each later setup starts from what resolve left, and works on a copy.
  int setups_ = 0;
  std::vector<Value> resolved_;
  std::vector<Value> set_again_;
  Names made_again_;
  std::map<std::string, std::string, std::less<>> withheld_;  // The reason for each array.
  Tallies tallies_;
  Tallies latest_sample_;
  Names remarks_;
  Work work_{not_a_number, not_a_number, not_a_number};
  struct {
    std::vector<Value> parameters;
    Tallies tallies;
    Work work;
  } after_setup_;
  std::set<std::size_t> workloads_parameters_;  // That it has read or set.
  bool reports_beside_setup_ = false;
  Names inputs_;
  Names outputs_;
  std::int64_t most_points_ = 1;
  std::vector<Layer> layers_;
  Names phase_names_;
  std::vector<std::size_t> phases_begun_;
  PhaseReports phase_reports_;
  std::optional<ProfilerRange> phase_range_;
};

}  // namespace assay::host

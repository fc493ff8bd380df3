#include "worker/case/services.hpp"

#include "common/precisions.hpp"
#include "common/system.hpp"
#include "worker/case/layers.hpp"
#include "worker/load/plugin_table.hpp"

#include <assay/support/cores.hpp>

namespace assay::host {
namespace {

Services& services_of(assay_case* raw) {
  return *static_cast<Services*>(raw->host);
}

}  // namespace

template <auto Member, class... Arguments>
assay_status Services::serve(assay_case* raw, Arguments... arguments) noexcept {
  Services& self = services_of(raw);
  try {
    (self.*Member)(arguments...);
    return ASSAY_OK;
  } catch (const Failure& failure) {
    self.message_ = failure.what();
    return failure.status();
  } catch (const std::exception& error) {
    self.message_ = error.what();
    return ASSAY_ERROR;
  }
}

Services::Services(const PluginInfo& plugin, const RunCase& request, Arrays& arrays,
                   FileCheck check_file)
    : plugin_(plugin),
      arrays_(arrays),
      file_inputs_(request.inputs),
      reference_(arrays),
      check_file_(std::move(check_file)),
      variant_maker_(find_named(plugin.variants, request.current.variant)->library == 0
                         ? Maker::variant
                         : Maker::added_variant),
      tallies_(plugin.metrics.size()) {
  take_parameters(request.current);
  raw_.size = sizeof raw_;
  raw_.is_tool = request.measure.once ? 1 : 0;
  raw_.sweep_id = request.sweep_id;
  raw_.host = this;
  raw_.get_parameter = serve<&Services::get_parameter>;
  raw_.set_parameter = serve<&Services::set_parameter>;
  raw_.make_array = serve<&Services::make_array>;
  raw_.get_array = serve<&Services::get_array>;
  raw_.report_metric = serve<&Services::report_metric>;
  raw_.declare_work = serve<&Services::declare_work>;
  raw_.declare_precision = serve<&Services::declare_precision>;
  raw_.begin_phase = serve<&Services::begin_phase>;
  raw_.report_phase = serve<&Services::report_phase>;
  raw_.note_input = serve<&Services::note_input>;
  raw_.note_output = serve<&Services::note_output>;
  raw_.set_length = serve<&Services::set_length>;
  raw_.withhold = serve<&Services::withhold>;
  raw_.give_output = serve<&Services::give_output>;
  raw_.set_tolerance = serve<&Services::set_tolerance>;
  raw_.add_tolerance = serve<&Services::add_tolerance>;
  raw_.get_file_input = serve<&Services::get_file_input>;
  raw_.get_function = serve<&Services::get_function>;
  raw_.launch = serve<&Services::launch>;
  raw_.add_layer = serve<&Services::add_layer>;
  raw_.add_remark = serve<&Services::add_remark>;
  raw_.array_name = [](assay_case* raw, std::uint32_t index) noexcept -> const char* {
    for (const Array& array : services_of(raw).arrays_.all())
      if (!(array.is_in_place() && array.role == ASSAY_INPUT) && index-- == 0)
        return array.name.c_str();
    return nullptr;
  };
  raw_.set_message = [](assay_case* raw, const char* text) noexcept {
    services_of(raw).message_ = from_abi(text);
  };
  raw_.get_message = [](assay_case* raw) noexcept { return services_of(raw).message_.c_str(); };
}

void Services::take_parameters(const Case& current) {
  case_number_ = current.number;
  parameters_ = current.parameters;
  remarks_.clear();
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    auto* threads = std::get_if<std::int64_t>(&parameters_[index]);
    if (!plugin_.parameters[index].is(ASSAY_THREADS) || threads == nullptr) continue;
    if (*threads == 0) *threads = usable_cores();
    const std::int64_t limit =
        count_in_environment("OMP_THREAD_LIMIT").value_or(static_cast<int>(*threads));
    if (*threads <= limit) continue;
    remarks_.push_back(
        fmt::format("OMP_THREAD_LIMIT allows {} of the {} threads", limit, *threads));
    *threads = limit;
  }
}

void Services::note_workload() {
  after_setup_ = {parameters_, tallies_, work_};
}

bool Services::return_to_workload() {
  const auto differs = [&](std::size_t index) { return parameters_[index] != resolved_[index]; };
  if (reports_beside_setup_ || std::ranges::any_of(workloads_parameters_, differs)) return false;
  resolved_ = parameters_;
  for (const std::size_t index : workloads_parameters_)
    parameters_[index] = after_setup_.parameters[index];
  tallies_ = after_setup_.tallies;
  work_ = after_setup_.work;
  phase_names_.clear();
  return true;
}

void Services::use(Gpu* gpu, Timer* timer) {
  gpu_ = gpu;
  timer_ = timer;
}

assay_case* Services::enter(Step step, Draw draw, std::uint64_t sample, Times times) {
  step_ = step;
  message_.clear();
  if (step == Step::run) {
    phases_begun_.clear();
    phase_reports_.clear();
  }
  if (step == Step::workload_setup) {
    if (++setups_ == 1) resolved_ = parameters_;
    set_again_ = resolved_;
    made_again_.clear();
  }
  const bool on_gpu = gpu_ != nullptr && is_variants(step_);
  raw_.draw = draw.number;
  raw_.seed = draw.seed;
  raw_.gpu = on_gpu ? gpu_->ordinal() : -1;
  raw_.stream = on_gpu ? gpu_->stream() : nullptr;
  raw_.sample = sample;
  raw_.run_s = times.run_s;
  raw_.upload_s = times.upload_s;
  raw_.download_s = times.download_s;
  return &raw_;
}

void Services::check_same_setup() const {
  if (made_again_.size() != arrays_.count_made_by_workload())
    throw Skipped("it lacks an array that the case's own seed has");
  const auto differs = std::ranges::mismatch(parameters_, set_again_, {}, to_text, to_text).in1;
  if (differs == parameters_.end()) return;
  throw Skipped("parameter '", plugin_.parameters[differs - parameters_.begin()].name,
                "' is not as it was for the case's own seed");
}

void Services::check(assay_status status) const {
  if (status == ASSAY_OK) return;
  throw Failure(status, message_.empty() ? "the plugin gave no reason" : message_);
}

std::vector<double> Services::metrics() const {
  std::vector<double> values(tallies_.size(), not_a_number);
  for (std::size_t index = 0; index < tallies_.size(); ++index) {
    const Tally& tally = tallies_[index];
    if (tally.count == 0) continue;
    values[index] = plugin_.metrics[index].keeps_largest ? tally.largest : tally.sum / tally.count;
  }
  return values;
}

std::size_t Services::parameter_index(const char* name) {
  const ParameterInfo* parameter = find_named(plugin_.parameters, name);
  if (parameter == nullptr)
    throw Error(unknown_name("parameter", name, names_of(plugin_.parameters)));
  const std::size_t index = parameter - plugin_.parameters.data();
  if (step_ != Step::resolve && !is_variants(step_)) workloads_parameters_.insert(index);
  return index;
}

void Services::get_parameter(const char* name, assay_value* value) {
  *value = to_abi(parameters_for_step()[parameter_index(name)]);
}

void Services::set_parameter(const char* name, const assay_value* value) {
  if (step_ > Step::workload_setup)
    throw Error("only the workload's resolve and setup may set parameter '", name, "'");
  const std::size_t index = parameter_index(name);
  Value in_effect = from_abi(*value);
  const Type type = plugin_.parameters[index].type;
  if (!has_type(in_effect, type))
    throw Error("parameter '", name, "' is of type ", type_name(type));
  parameters_for_step()[index] = std::move(in_effect);
}

void Services::make_array(const char* name, assay_array* array) {
  const bool is_input = array->role == ASSAY_INPUT || array->role == ASSAY_IN_OUT;
  if (step_ == Step::redraw) {
    if (arrays_.find_again(name, *array) == nullptr) {
      throw Error("redraw must ask for array '", name,
                  "' just as setup made it; for a length that varies, keep the room fixed and put "
                  "the length in an input");
    }
  } else if (is_input && step_ != Step::workload_setup) {
    throw Error("input '", name, "' must be made in the workload's setup");
  } else if (array->role == ASSAY_SCRATCH && step_ != Step::variant_setup) {
    throw Error("scratch array '", name, "' must be made in a variant's setup");
  } else if (step_ != Step::workload_setup && step_ != Step::variant_setup) {
    throw Error("array '", name, "' must be made in setup");
  } else if (sets_up_again()) {
    const Array* made = arrays_.find_again(name, *array);
    if (made == nullptr)
      throw Skipped("array '", name, "' is not as it was for the case's own seed");
    if (is_input) made->own.fill(0);
    made_again_.emplace_back(name);
  } else {
    arrays_.make(name, *array, is_variants(step_) ? variant_maker_ : Maker::workload);
  }
  *array = arrays_.view(name, ASSAY_INPUT, is_variants(step_));
}

void Services::get_array(const char* name, assay_array* array) {
  const auto withheld = withheld_.find(name);
  if (withheld != withheld_.end() && is_variants(step_)) throw Skipped(withheld->second);
  const Array& found = arrays_.find(name, array->role);
  *array = step_ == Step::reference && found.role == ASSAY_OUTPUT
               ? reference_.view(found, array->element)
               : arrays_.view(name, array->role, is_variants(step_));
}

void Services::give_output(const char* name, void* data) {
  if (step_ != Step::run) throw Error("output '", name, "' must be given in run");
  arrays_.give_output(name, data);
}

void Services::set_tolerance(const char* name, double relative, double absolute) {
  if (step_ != Step::reference)
    throw Error("the tolerance of '", name, "' must be set in reference");
  reference_.set_tolerance(arrays_.find(name, ASSAY_OUTPUT), relative, absolute);
}

void Services::add_tolerance(const char* name, const double* each, std::uint64_t count) {
  if (step_ != Step::reference)
    throw Error("the tolerance of '", name, "' must be added to in reference");
  reference_.add_tolerance(arrays_.find(name, ASSAY_OUTPUT), {each, count});
}

void Services::get_file_input(const char* name, assay_array* array) {
  if (is_variants(step_)) throw Error("only the workload may read the file of '", name, "'");
  *array = file_inputs_.view(name, array->element);
}

Module& Services::module_for(const char* name) const {
  if (module_ == nullptr || !is_variants(step_))
    throw Error("only a variant that names a kernel's source can ask for '", name, "'");
  return *module_;
}

void Services::get_function(const char* name, void** function) {
  *function = module_for(name).function(name);
}

void Services::launch(const char* name, const assay_launch* launch) {
  module_for(name).launch(name, *launch);
}

void Services::fill_from_files() {
  for (const FileInput& file : file_inputs_.all()) note_input(file.path.c_str());
  file_inputs_.fill(arrays_);
}

void Services::withhold(const char* name, const char* reason) {
  if (step_ != Step::workload_setup)
    throw Error("only the workload's setup may withhold array '", name, "'");
  withheld_[name] = from_abi(reason);
}

void Services::add_remark(const char* text) {
  append_new(remarks_, {from_abi(text)});
}

void Services::set_length(const char* name, std::uint64_t length) {
  if (step_ != Step::run && step_ != Step::reference)
    throw Error("the length of '", name, "' must be set in run");
  const Array& output = arrays_.find(name, ASSAY_OUTPUT);
  if (!output.varies()) throw Error("array '", name, "' was not made with ASSAY_VARIABLE_LENGTH");
  step_ == Step::run ? arrays_.set_length(name, length) : reference_.set_length(output, length);
}

void Services::report_metric(const char* name, double value) {
  const MetricInfo* metric = find_named(plugin_.metrics, name);
  if (metric == nullptr)
    throw Error("metric '", name, "' is not declared: add plugin.metric(\"", name, "\", help)");
  Tally& tally = tallies_[metric - plugin_.metrics.data()];
  // Otherwise what a workload says of its case would depend on how many samples were taken.
  if (!sampling_ && raw_.draw != 0 && !metric->keeps_largest) return;
  if (tally.from_samples && !sampling_) return;
  note_report();
  if (sampling_ && !tally.from_samples) tally = {.from_samples = true};
  tally.add({value, value, 1});
  if (sampling_) latest_sample_[metric - plugin_.metrics.data()].add({value, value, 1});
}

void Services::note_report() {
  reports_beside_setup_ |= !is_variants(step_) && (step_ != Step::workload_setup || raw_.draw != 0);
}

void Services::set_sampling(bool sampling) {
  sampling_ = sampling;
  if (sampling) latest_sample_.assign(tallies_.size(), {});
}

void Services::keep_samples(const std::vector<const Tallies*>& samples) {
  for (std::size_t index = 0; index < tallies_.size(); ++index) {
    if (!tallies_[index].from_samples) continue;
    tallies_[index] = {.from_samples = true};
    for (const Tallies* sample : samples) tallies_[index].add((*sample)[index]);
  }
}

bool Services::may_declare() {
  if (raw_.draw != 0 && !is_variants(step_)) return false;
  if (sets_up_again()) return false;  // It would undo what the variant has declared.
  note_report();
  return true;
}

void Services::declare_work(double items, double bytes, double operations) {
  if (!may_declare()) return;
  if (items != 0) work_.items = items;
  if (bytes != 0) work_.bytes = bytes;
  if (operations != 0) work_.operations = operations;
}

void Services::declare_precision(const char* precision) {
  const auto* known = std::ranges::find(precision_names, precision);
  if (known == precision_names.end())
    throw Error(unknown_name("precision", precision, {precision_names.begin(), known}));
  if (may_declare()) work_.precision = known->data();  // NOLINT(bugprone-suspicious-*): a literal.
}

std::string Services::precision() const {
  if (std::isnan(work_.operations)) return {};
  if (work_.precision != nullptr) return work_.precision;
  const auto rank = [](const Array& array) {
    return std::tuple(array.is_timed() && array.holds_floats(), array.role == ASSAY_INPUT,
                      array.live.bytes().size());
  };
  const auto largest = std::ranges::max_element(arrays_.all(), {}, rank);
  if (largest == arrays_.all().end()) return {};
  if (!std::get<0>(rank(*largest))) return "integer";
  const std::string_view name = element_name(Numbers(largest->asked.element, {}).type);
  return std::string(name.substr(0, name.find('_')));
}

std::size_t Services::phase_index(const char* name) {
  const auto known = std::find(phase_names_.begin(), phase_names_.end(), name);
  if (known != phase_names_.end()) return known - phase_names_.begin();
  check_phase_name(name);
  phase_names_.emplace_back(name);
  return phase_names_.size() - 1;
}

void Services::begin_phase(const char* name) {
  if (step_ != Step::run) throw Error("phase '", name, "' must be marked in run");
  phases_begun_.push_back(phase_index(name));
  timer_->mark();
  phase_range_.emplace(name);
}

void Services::report_phase(const char* name, double seconds) {
  if (step_ != Step::after_run) throw Error("phase '", name, "' must be reported in after_run");
  phase_reports_.emplace_back(phase_index(name), seconds);
}

void Services::note_input(const char* path) {
  if (path != nullptr) note_file({case_number_, path, false, ""}, inputs_);
}

void Services::note_output(const char* path, const char* contents) {
  if (path == nullptr) return;
  note_file({case_number_, path, true, from_abi(contents)}, outputs_);
  make_folder_for(path);
}

void Services::add_layer(const assay_layer* layer) {
  constexpr std::size_t most_layers = 12;
  if (step_ != Step::show) throw Error("a layer must be added in show");
  if (layers_.size() == most_layers) throw Error("show may add up to ", most_layers, " layers");
  layers_.push_back(copy_layer(*layer, most_points_));
}

// Asking wakes the runner, so it is done once, and not for every draw.
void Services::note_file(const FileUse& use, Names& noted) {
  if (contains(noted, use.path)) return;
  if (const std::string objection = check_file_(use); !objection.empty()) throw Error(objection);
  noted.push_back(use.path);
}

}  // namespace assay::host

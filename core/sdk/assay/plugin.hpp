// The one header a plugin includes. docs/plugins.md is the guide.
//
//   ASSAY_PLUGIN(plugin) {
//     plugin.workload<Saxpy>("saxpy", "y = a x + y");
//     plugin.integer("n", "Elements", 1 << 20).at_least(1);
//     plugin.variant<Loop>("cpu.loop", "One thread");
//   }
#pragma once

#include <assay/abi.h>
#include <assay/case.hpp>
#include <assay/detail/steps.hpp>

#include <cstdio>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#define ASSAY_STRINGIZE_(token) #token
#define ASSAY_STRINGIZE(token) ASSAY_STRINGIZE_(token)

#ifdef __clang__
#define ASSAY_HOST_COMPILER __VERSION__
#else
#define ASSAY_HOST_COMPILER "GCC " __VERSION__
#endif
#ifdef CUDART_VERSION
#define ASSAY_COMPILER ASSAY_HOST_COMPILER ", CUDA " ASSAY_STRINGIZE(CUDART_VERSION)
#else
#define ASSAY_COMPILER ASSAY_HOST_COMPILER
#endif

namespace assay {

namespace detail {

// A line for each target and language. assay_add_plugin writes the files.
static constexpr const char* compiler_flags = ""
#ifdef ASSAY_CXX_FLAGS_FILE
#include ASSAY_CXX_FLAGS_FILE
#endif
#ifdef ASSAY_C_FLAGS_FILE
#include ASSAY_C_FLAGS_FILE
#endif
#ifdef ASSAY_CUDA_FLAGS_FILE
#include ASSAY_CUDA_FLAGS_FILE
#endif
    ;

// Keeps copies of the strings that the C tables point to.
class Strings {
 public:
  const char* keep(const std::string& text) { return texts_.emplace_back(text).c_str(); }
  const char* const* keep(const std::vector<std::string>& items) {
    auto& list = lists_.emplace_back();
    for (const std::string& item : items) list.push_back(keep(item));
    list.push_back(nullptr);
    return list.data();
  }

 private:
  std::deque<std::string> texts_;
  std::deque<std::vector<const char*>> lists_;
};

// Entries with stable addresses, and the NULL-terminated list of them.
template <class Entry>
class Entries {
 public:
  Entry& add() {
    Entry& entry = entries_.emplace_back();
    entry.size = sizeof(Entry);
    list_.insert(list_.end() - 1, &entry);
    return entry;
  }
  const Entry* const* list() const { return list_.data(); }

 private:
  std::deque<Entry> entries_;
  std::vector<const Entry*> list_{nullptr};
};

}  // namespace detail

template <class T>
class Parameter {
 public:
  Parameter(assay_parameter& raw, detail::Strings& strings) : raw_(raw), strings_(strings) {}

  Parameter& at_least(T minimum) requires std::is_arithmetic_v<T> {
    raw_.minimum = detail::value_of(minimum);
    return *this;
  }
  Parameter& range(T minimum, T maximum) requires std::is_arithmetic_v<T> {
    raw_.maximum = detail::value_of(maximum);
    return at_least(minimum);
  }
  Parameter& choices(const std::vector<std::string>& allowed) {
    raw_.choices = strings_.keep(allowed);
    return *this;
  }
  // Giving both is an error, and giving one leaves the other unset for resolve to fill in.
  Parameter& instead_of(const std::string& other) {
    raw_.alternative = strings_.keep(other);
    return *this;
  }
  // Giving it is an error unless some case has one of these.
  Parameter& needs(const std::vector<std::string>& others) {
    raw_.needs = strings_.keep(others);
    return *this;
  }
  Parameter& input_path() { return flag(ASSAY_INPUT_PATH); }
  Parameter& output_path() { return flag(ASSAY_OUTPUT_PATH); }
  // A path that, unless given, is the experiment file's folder, or in a tool the current one.
  Parameter& folder() { return flag(ASSAY_FOLDER); }
  // A file's name within some such folder: its placeholders are filled in, and that is all.
  Parameter& output_name() { return flag(ASSAY_OUTPUT_NAME); }
  // Likewise within a folder that is also an input_path, and without placeholders.
  Parameter& input_name() { return flag(ASSAY_INPUT_NAME); }
  // A path that is only the start of the files' names: see Case::note_input and note_output.
  // It means the same with this ending or without.
  Parameter& stem(const std::string& ending = "") {
    raw_.ending = strings_.keep(ending);
    return flag(ASSAY_STEM);
  }
  // An output that several cases may write, such as a log.
  Parameter& shared() { return flag(ASSAY_SHARED); }
  // Only variants that name it in `uses` depend on it, even if this build has none of them.
  Parameter& per_variant() { return flag(ASSAY_PER_VARIANT); }
  Parameter& positional() { return flag(ASSAY_POSITIONAL); }
  // For the studio, if the plugin carries a state: it counts the steps of a run,
  Parameter& counts_steps() { return flag(ASSAY_STEPS); }
  // or it describes the start, so that changing it starts afresh.
  Parameter& restarts() { return flag(ASSAY_RESTARTS); }

 private:
  friend class Plugin;

  Parameter& flag(std::uint32_t bit) {
    raw_.flags |= bit;
    return *this;
  }

  assay_parameter& raw_;
  detail::Strings& strings_;
};

class Variant {
 public:
  Variant(assay_variant& raw, detail::Strings& strings) : raw_(raw), strings_(strings) {}

  Variant& preferred() {
    raw_.flags |= ASSAY_PREFERRED;
    return *this;
  }
  // Promises that run only enqueues work and never waits for the GPU.
  Variant& gated() {
    raw_.flags |= ASSAY_GATED;
    return *this;
  }
  // Speed-ups are relative to this one, unless the experiment names another.
  Variant& baseline() {
    raw_.flags |= ASSAY_BASELINE;
    return *this;
  }
  // For code that may change its process for good. The next case gets a new one.
  Variant& isolated() {
    raw_.flags |= ASSAY_ISOLATED;
    return *this;
  }
  // Parameters that only some variants depend on. Those that do not name them ignore them.
  Variant& uses(const std::vector<std::string>& parameters) {
    raw_.uses = strings_.keep(parameters);
    return *this;
  }
  Variant& ignores(const std::vector<std::string>& parameters) {
    raw_.ignored = strings_.keep(parameters);
    return *this;
  }
  // A source file that the runner compiles for each case: see Case::launch and Case::function. The
  // parameters in `uses` and `constants` are macros there, in capitals.
  Variant& kernel(const std::string& file, const std::vector<std::string>& constants = {},
                  const char* named_in = __builtin_FILE()) {
    raw_.kernel = strings_.keep(file);
    raw_.kernel_named_in = named_in;
    raw_.constants = strings_.keep(constants);
    return *this;
  }

 private:
  assay_variant& raw_;
  detail::Strings& strings_;
};

class Plugin {
 public:
  using Text = const std::string&;

  explicit Plugin(void (*describe)(Plugin&)) {
    describe(*this);
    table_.abi_version = ASSAY_ABI_VERSION;
    table_.size = sizeof(assay_plugin);
    table_.compiler = ASSAY_COMPILER;
    table_.compiler_flags = detail::compiler_flags;
    table_.parameters = parameters_.list();
    table_.metrics = metrics_.list();
    table_.outputs = outputs_.list();
    table_.variants = variants_.list();
    table_.checks = strings_.keep(checks_);
    table_.carried = strings_.keep(carried_);
  }
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  // T has setup, and verify or reference. It may have redraw, next_chunk, write_files and a static
  // resolve. Each takes a Case&. For the studio, it may have show(Case&, Drawing&).
  template <class T>
  void workload(Text name, Text help) {
    table_.name = strings_.keep(name);
    table_.help = strings_.keep(help);
    static_assert(detail::Setup::in<T>(), "a workload needs a public setup(assay::Case&)");
    table_.setup = detail::setup<T>;
    // Beside a verify, "reference" is the natural name of its helper or its data.
    if constexpr (detail::Verify::in<T>()) {
      table_.verify = detail::optional_step<detail::Verify, T>();
    } else {
      static_assert(detail::Reference::in<T>(),
                    "a workload needs a public verify(assay::Case&) or reference(assay::Case&)");
      table_.reference = detail::optional_step<detail::Reference, T>();
    }
    table_.destroy = detail::destroy<T>;
    if constexpr (detail::Resolve::in<T>()) table_.resolve = detail::resolve<T>;
    if constexpr (detail::NextChunk::in<T>()) table_.next_chunk = detail::next_chunk<T>;
    table_.redraw = detail::optional_step<detail::Redraw, T>();
    table_.write_files = detail::optional_step<detail::WriteFiles, T>();
    if constexpr (detail::Shows<T>) table_.show = detail::show<T>;
  }

  // Instead of a workload: this library adds its variants to the plugin of that name.
  void extends(Text name) { table_.extends = strings_.keep(name); }

  // T has run, and may have setup, reset, after_run and collect. Each takes a Case&.
  template <class T>
  Variant variant(Text name, Text help) {
    assay_variant& raw = named(variants_.add(), name, help);
    raw.setup = detail::setup<T>;
    raw.run = detail::step<detail::Run, T>;
    raw.destroy = detail::destroy<T>;
    raw.reset = detail::optional_step<detail::Reset, T>();
    raw.after_run = detail::optional_step<detail::AfterRun, T>();
    raw.collect = detail::optional_step<detail::Collect, T>();
    return {raw, strings_};
  }

  // A parameter without a default is unset until given: see Case::has.
  Parameter<std::int64_t> integer(Text name, Text help, std::optional<std::int64_t> initial = {}) {
    return parameter(ASSAY_INTEGER, name, help, initial);
  }
  Parameter<double> real(Text name, Text help, std::optional<double> initial = {}) {
    return parameter(ASSAY_REAL, name, help, initial);
  }
  Parameter<bool> boolean(Text name, Text help, bool initial = false) {
    return parameter<bool>(ASSAY_BOOLEAN, name, help, initial);
  }
  Parameter<std::string> text(Text name, Text help,
                              const std::optional<std::string>& initial = {}) {
    return parameter(ASSAY_TEXT, name, help, initial);
  }
  Parameter<std::string> list(Text name, Text help,
                              const std::optional<std::string>& initial = {}) {
    return parameter(ASSAY_LIST, name, help, initial);
  }

  // A number of CPU threads. The default, 0, is read and recorded as the number of usable cores.
  void threads(Text name = "threads", Text help = "CPU threads; 0 for every core") {
    integer(name, help, 0).range(0, 1024).flag(ASSAY_THREADS);
  }

  // `combine` is ASSAY_MEAN or ASSAY_LARGEST, over the reports made during timed samples, or
  // if there are none such, over the others: for a mean, only those on draw 0.
  void metric(Text name, Text help, Text units = "", std::uint32_t combine = ASSAY_MEAN) {
    assay_metric& raw = named(metrics_.add(), name, help);
    raw.units = strings_.keep(units);
    raw.combine = combine;
  }

  // Lets an experiment save the array of this name, be it an input or an output.
  void output(Text name, Text help) { named(outputs_.add(), name, help); }

  // Adds cases to `runner check`, written like an experiment's sweep: "rows: [1, 33], columns: 7".
  void check(Text sweep) { checks_.push_back(sweep); }

  // The settings that the studio starts with, written like an experiment's params: "rows: 64".
  void showcase(Text settings) { table_.showcase = strings_.keep(settings); }

  // Makes the studio's picture move: after each run, this output becomes this input.
  void carry(Text output, Text input) { carried_.insert(carried_.end(), {output, input}); }

  const assay_plugin* table() const { return &table_; }

 private:
  template <class Entry>
  Entry& named(Entry& entry, Text name, Text help) {
    entry.name = strings_.keep(name);
    entry.help = strings_.keep(help);
    return entry;
  }

  template <class T>
  Parameter<T> parameter(std::uint32_t type, Text name, Text help,
                         const std::optional<T>& initial) {
    assay_parameter& raw = named(parameters_.add(), name, help);
    raw.type = type;
    if (initial) raw.default_value = detail::value_of(*initial);
    if (raw.default_value.text) raw.default_value.text = strings_.keep(raw.default_value.text);
    return {raw, strings_};
  }

  assay_plugin table_{};
  detail::Strings strings_;
  detail::Entries<assay_parameter> parameters_;
  detail::Entries<assay_metric> metrics_;
  detail::Entries<assay_output> outputs_;
  detail::Entries<assay_variant> variants_;
  std::vector<std::string> checks_;
  std::vector<std::string> carried_;
};

}  // namespace assay

// Opens the function that describes the plugin, and exports the ABI's entry point. Once a library.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a parameter.
#define ASSAY_PLUGIN(plugin)                                    \
  static void assay_describe(::assay::Plugin&);                 \
  extern "C" const assay_plugin* assay_plugin_entry(void) {     \
    try {                                                       \
      static const ::assay::Plugin described(assay_describe);   \
      return described.table();                                 \
    } catch (const std::exception& error) {                     \
      std::fprintf(stderr, "%s: %s\n", __FILE__, error.what()); \
    } catch (...) {                                             \
    }                                                           \
    return nullptr;                                             \
  }                                                             \
  static void assay_describe(::assay::Plugin& plugin)
// NOLINTEND(bugprone-macro-parentheses)

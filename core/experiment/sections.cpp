#include "experiment/sections.hpp"

#include "common/reserved.hpp"
#include "experiment/array_file.hpp"
#include "experiment/scalars.hpp"
#include "protocol/probes.hpp"

#include <fnmatch.h>

namespace assay::host {
namespace {

const ParameterInfo& parameter_of(const PluginInfo& plugin, const Node& entry) {
  if (entry.name == seed_parameter().name) return seed_parameter();
  if (const ParameterInfo* found = find_named(plugin.parameters, entry.name)) return *found;
  Names known = names_of(plugin.parameters);
  known.push_back(seed_parameter().name);
  entry.name_at.reject("{}", unknown_name("parameter", entry.name, known));
}

std::string read_choice(const Node& node, std::string_view kind, const Names& known) {
  if (!contains(known, node.scalar())) node.at.reject("{}", unknown_name(kind, node.text, known));
  return node.text;
}

std::int64_t read_sample_count(const Node& node) {
  constexpr std::int64_t most = 10'000'000;
  const std::int64_t count = read_integer(node);
  if (count < 1 || count > most) node.at.reject("'{}' must be 1 to {}", node.name, most);
  return count;
}

double read_limit(const Node& node) {
  const double seconds = read_seconds(node);
  if (seconds == 0) node.at.reject("'{}' must be longer than zero", node.name);
  return seconds;
}

std::string read_objective(const PluginInfo& plugin, const Node& node) {
  Names known = names_of(plugin.metrics);
  append(known, {"median_s", "mean_s", "min_s"});
  for (const NamedValue& one : plugin.measured.all)
    if (std::holds_alternative<double>(one.value)) known.push_back(one.name);
  return read_choice(node, "metric", known);
}

// A limit given alone carries the other one with it.
void read_sample_limits(const Node& section, Measure& measure) {
  const Node* least = section.find("min_samples");
  const Node* most = section.find("max_samples");
  if (least != nullptr) measure.min_samples = read_sample_count(*least);
  if (most != nullptr) measure.max_samples = read_sample_count(*most);
  if (measure.min_samples <= measure.max_samples) return;
  if (least != nullptr && most != nullptr) most->at.reject("'max_samples' is below 'min_samples'");
  measure.min_samples = measure.max_samples =
      least != nullptr ? measure.min_samples : measure.max_samples;
}

// A list, or as on a command line, one text with commas.
std::vector<Node> words_of(const Node& list) {
  std::vector<Node> words;
  for (const Node& item : list.items())
    for (const std::string& word : split(item.scalar(), ','))
      if (!trim(word).empty()) words.emplace_back(item).text = trim(word);
  return words;
}

// Each becomes a column, which may be plotted or tuned for.
Names read_counters(const Node& list, NamedValues& columns) {
  constexpr std::size_t most = 200;
  Names names;
  Names own_columns;
  for (const Node& word : words_of(list)) {
    const std::string column = counter_column(word.text);
    if (contains(names, word.text)) continue;
    if (names.size() == most) word.at.reject("'counters' may name up to {}", most);
    if (!is_gpu_counter(word.text)) try {
        perf_event_named(word.text);
      } catch (const std::runtime_error& unknown) {
        word.at.reject("{}", unknown.what());
      }
    else if (word.text.size() > 200 || !is_identifier(replace_all(word.text, ".", "_")) ||
             !contains(word.text, '.'))
      word.at.reject(
          "a GPU's counter is named as in `ncu --metrics`, with its suffix: lts__t_sectors.sum");
    if (contains(own_columns, column))
      word.at.reject("two counters would share the column {}", column);
    names.push_back(word.text);
    own_columns.push_back(column);
    if (find_named(columns.all, column) == nullptr)
      columns.all.push_back({.name = column, .units = "", .probe = "counters"});
  }
  return names;
}

}  // namespace

Names match_variants(const PluginInfo& plugin, const Node& pattern) {
  const std::string& text = pattern.scalar();
  if (const VariantInfo* preferred = plugin.preferred(text)) return {preferred->name};
  Names matched;
  for (const VariantInfo& variant : plugin.variants)
    if (fnmatch(text.c_str(), variant.name.c_str(), 0) == 0) matched.push_back(variant.name);
  const bool not_built = text.starts_with("cuda") && plugin.preferred("cuda") == nullptr;
  if (matched.empty() && !not_built)
    pattern.at.reject("{}", unknown_name("variant", text, names_of(plugin.variants)));
  return matched;
}

Names select_variants(const PluginInfo& plugin, const Node& patterns, Names& notices) {
  if (patterns.items().empty()) patterns.at.reject("the list of variants is empty");
  Names selected;
  Names left_out;
  for (const Node& pattern : patterns.items()) {
    const Names matched = match_variants(plugin, pattern);
    if (matched.empty()) left_out.push_back(pattern.text);
    append_new(selected, matched);
  }
  const std::string reason = plugin.name + " has no CUDA variants here (building them needs nvcc)";
  if (selected.empty()) patterns.at.reject("{}", reason);
  if (!left_out.empty())
    notices.push_back(fmt::format("leaving out {}: {}", join(left_out), reason));
  return selected;
}

Setting read_fixed(const PluginInfo& plugin, const Node& entry) {
  return {entry.name, {read_value(parameter_of(plugin, entry), entry)}, entry.name_at};
}

Setting read_swept(const PluginInfo& plugin, const Node& entry) {
  return {entry.name, read_axis(parameter_of(plugin, entry), entry), entry.name_at};
}

std::vector<Settings> read_cases(const PluginInfo& plugin, const Node& section) {
  std::vector<Settings> cases;
  for (const Node& item : section.items()) {
    Settings& together = cases.emplace_back();
    for (const Node& entry : item.entries()) together.push_back(read_fixed(plugin, entry));
  }
  return cases;
}

std::vector<Exclusion> read_exclude(const PluginInfo& plugin, const Node& section) {
  std::vector<Exclusion> exclusions;
  for (const Node& item : section.items()) {
    if (item.entries().empty()) item.at.reject("an empty rule would exclude every case");
    Exclusion& rule = exclusions.emplace_back();
    for (const Node& entry : item.entries()) {
      if (entry.name != "variant") {
        std::ranges::sort(rule.settings.emplace_back(read_swept(plugin, entry)).values);
        continue;
      }
      rule.any_variant = false;
      for (const Node& pattern : entry.items())
        append(rule.variants, match_variants(plugin, pattern));
    }
  }
  return exclusions;
}

void read_input(const Node& entry, std::vector<FileInput>& inputs) {
  constexpr std::string_view ending = ".safetensors";
  std::string file = entry.scalar();
  std::string tensor;
  if (const std::size_t at = file.find(std::string(ending) + ':'); at != std::string::npos) {
    tensor = file.substr(at + ending.size() + 1);
    file.resize(at + ending.size());
  }
  if (file.empty()) entry.at.reject("input '{}' needs a .npy or .safetensors file", entry.name);
  std::erase_if(inputs, [&](const FileInput& input) { return input.name == entry.name; });
  const fs::path path = entry.at.path(file);
  try {
    inputs.push_back(find_array(entry.name, path, tensor));
  } catch (const std::runtime_error& error) {
    entry.at.reject("{}", error.what());
  }
}

Names read_save(const PluginInfo& plugin, const Node& section) {
  Names names;
  for (const Node& item : section.items()) {
    // A script's arrays have no names until it runs.
    if (!plugin.libraries.empty() && is_script(plugin.libraries[0].path)) {
      append_new(names, {item.scalar()});
      continue;
    }
    if (plugin.outputs.empty()) {
      item.at.reject("{} offers nothing to save; a plugin does so with plugin.output(name, help)",
                     plugin.name);
    }
    const std::string name = read_choice(item, "output", names_of(plugin.outputs));
    if (!contains(names, name)) names.push_back(name);
  }
  return names;
}

void read_measure(const Node& section, Experiment& experiment) {
  Measure& measure = experiment.measure;
  section.allow_only({"min_samples", "max_samples", "precision", "budget", "timeout",
                      "compile_timeout", "cache", "inputs", "disturbed", "probes", "counters"});
  read_sample_limits(section, measure);
  if (const Node* node = section.find("precision")) measure.precision = read_fraction(*node);
  if (const Node* node = section.find("budget")) measure.budget_s = read_seconds(*node);
  if (const Node* node = section.find("timeout")) measure.timeout_s = read_limit(*node);
  if (const Node* node = section.find("compile_timeout"))
    measure.compile_timeout_s = read_limit(*node);
  if (const Node* node = section.find("cache"))
    measure.cold_cache = read_choice(*node, "cache", {"cold", "warm"}) == "cold";
  if (const Node* node = section.find("inputs"))
    measure.new_inputs = read_choice(*node, "kind of inputs", {"new", "same"}) == "new";
  if (const Node* node = section.find("disturbed")) {
    measure.retakes =
        read_choice(*node, "treatment of disturbed samples", {"retake", "keep"}) == "retake";
  }
  if (const Node* node = section.find("probes")) {
    measure.probes.clear();
    for (const Node& item : words_of(*node))
      measure.probes.push_back(read_choice(item, "probe", probe_names()));
  }
  if (const Node* node = section.find("counters"))
    measure.counters = read_counters(*node, experiment.plugin.measured);
}

void read_tune(const PluginInfo& plugin, const Node& section, Tune& tune) {
  section.allow_only(
      {"over", "where", "evaluations", "time", "strategy", "minimize", "maximize", "write"});
  if (const Node* node = section.find("where")) {
    tune.where.assign(node->items().begin(), node->items().end());
    for (const Node& rule : tune.where) rule.scalar();
  }
  if (const Node* node = section.find("evaluations")) {
    tune.evaluations = read_integer(*node);
    if (tune.evaluations < 1 || std::cmp_greater(tune.evaluations, max_cases))
      node->at.reject("'evaluations' must be 1 to {}", max_cases);
  }
  if (const Node* node = section.find("time")) tune.time_s = read_limit(*node);
  if (const Node* node = section.find("strategy"))
    tune.strategy = read_choice(*node, "strategy", {"model", "exhaustive", "random"});
  const Node* least = section.find("minimize");
  const Node* most = section.find("maximize");
  if (least != nullptr && most != nullptr)
    most->name_at.reject("give 'minimize' or 'maximize', and not both");
  if (least != nullptr || most != nullptr) {
    tune.maximizes = most != nullptr;
    tune.objective = read_objective(plugin, tune.maximizes ? *most : *least);
  }
  const Node* write = section.find("write");
  if (write == nullptr) return;
  tune.write.clear();
  for (const Node& item : write->items()) {
    const fs::path path = item.at.path(item.scalar());
    if (!contains(Names{".h", ".hpp", ".cuh", ".json"}, path.extension().string()))
      item.at.reject("the winners' file must end in .h, .hpp, .cuh or .json");
    append_new(tune.write, {path});
  }
}

void check_plots(const PluginInfo& plugin, const Node& section) {
  Names columns = names_of(plugin.parameters);
  for (const MetricInfo& metric : plugin.metrics) columns.push_back(metric.name);
  columns.insert(columns.end(), case_column_names.begin(), case_column_names.end());
  columns.insert(columns.end(), run_column_names.begin(), run_column_names.end());
  columns.insert(columns.end(), search_column_names.begin(), search_column_names.end());
  append(columns, names_of(plugin.measured.all));
  for (const Node& plot : section.items()) {
    plot.allow_only({"x", "y", "series", "title"});
    for (const Node& entry : plot.entries()) {
      if (entry.name == "series")
        for (const Node& column : entry.items()) read_choice(column, "column", columns);
      else if (entry.name == "title")
        entry.scalar();
      else
        read_choice(entry, "column", columns);
    }
  }
}

}  // namespace assay::host

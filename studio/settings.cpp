#include "settings.hpp"

#include "experiment/expand.hpp"
#include "experiment/sections.hpp"
#include "folder.hpp"

#include <yaml-cpp/yaml.h>

namespace assay::host {
namespace {

Setting setting_of(const PluginInfo& plugin, const std::string& name, const std::string& text) {
  Node entry = Node::argument(name, text);
  entry.name = name;
  return read_fixed(plugin, entry);
}

Settings settings_of(const PluginInfo& plugin, const Json& given) {
  Settings settings;
  for (const auto& [name, text] : given.at("settings").items())
    settings.push_back(setting_of(plugin, name, text.get<std::string>()));
  return settings;
}

std::string known_variant(const PluginInfo& plugin, const Json& given) {
  auto name = given.get<std::string>();
  if (find_named(plugin.variants, name) != nullptr) return name;
  throw UsageError(unknown_name("variant", name, names_of(plugin.variants)));
}

Case case_of(const PluginInfo& plugin, const Json& given, const Settings& settings) {
  Experiment experiment;
  experiment.plugin = plugin;
  experiment.params = settings;
  experiment.variants = {known_variant(plugin, given.at("variant"))};
  return expand(experiment).at(0);
}

}  // namespace

ChosenCase::ChosenCase(const PluginInfo& plugin, const Json& given) : files_(studio_root()) {
  Settings settings = settings_of(plugin, given);
  const ParameterInfo* edited = nullptr;
  if (given.contains("edited")) {
    edited = find_named(plugin.parameters, given["edited"].at("parameter").get<std::string>());
    if (edited == nullptr || !edited->is(ASSAY_INPUT_PATH))
      throw UsageError("edited points need a parameter that is the path of an input");
    settings.push_back(setting_of(plugin, edited->name, "edited points"));
  }
  request = {plugin.paths(), case_of(plugin, given, settings), {}, {}};
  request.writes_files = false;
  files_.add(plugin, {request.current});
  if (edited == nullptr) return;
  const auto& csv = given["edited"].at("csv").get_ref<const std::string&>();
  request.current.parameters[edited - plugin.parameters.data()] =
      edited_.emplace(std::as_bytes(std::span(csv))).path();
}

std::string ChosenCase::objection_to(const FileUse& use) {
  if (edited_ && !use.is_output && use.path == edited_->path()) return {};
  return files_.objection_to(use);
}

std::string as_experiment(const std::string& name, const PluginInfo& plugin, const Json& given) {
  const Settings settings = settings_of(plugin, given);
  case_of(plugin, given, settings);
  YAML::Node root;
  root["plugin"] = name;
  for (const Json& variant : given.at("variants"))
    root["variants"].push_back(known_variant(plugin, variant));
  root["variants"].SetStyle(YAML::EmitterStyle::Flow);
  root["baseline"] = known_variant(plugin, given.at("baseline"));
  for (const Setting& setting : settings) root["params"][setting.name] = to_text(setting.values[0]);
  return YAML::Dump(root) + '\n';
}

Names as_arguments(const std::string& name, const PluginInfo& plugin, const Json& given) {
  const Settings settings = settings_of(plugin, given);
  const bool is_plain = is_identifier(name) && name != "studio" && !needs_python(plugin.paths());
  Names words = is_plain ? Names{name} : Names{"tool", name};
  words.push_back(case_of(plugin, given, settings).variant);
  for (const Setting& setting : settings) {
    const std::string text = to_text(setting.values[0]);
    if (std::holds_alternative<bool>(setting.values[0]) || text.starts_with('-'))
      words.push_back(fmt::format("--{}={}", setting.name, text));
    else
      append(words, {"--" + setting.name, text});
  }
  return words;
}

}  // namespace assay::host

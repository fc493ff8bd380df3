#include "describe.hpp"

#include "experiment/scalars.hpp"
#include "experiment/yaml.hpp"

namespace assay::host {
namespace {

Json text_or_null(const Value& value) {
  return is_set(value) ? Json(to_text(value)) : Json();
}

Json describe_parameter(const ParameterInfo& parameter) {
  return {{"name", parameter.name},
          {"help", parameter.help},
          {"type", type_name(parameter.type)},
          {"default", text_or_null(parameter.default_value)},
          {"minimum", text_or_null(parameter.minimum)},
          {"maximum", text_or_null(parameter.maximum)},
          {"choices", parameter.choices},
          {"alternative", parameter.alternative},
          {"needs", parameter.needs},
          {"reads", parameter.is(ASSAY_INPUT_PATH | ASSAY_INPUT_NAME)},
          {"writes", parameter.is(ASSAY_OUTPUT_PATH | ASSAY_OUTPUT_NAME)},
          {"isFolder", parameter.is(ASSAY_FOLDER)},
          {"isInFolder", parameter.is(ASSAY_INPUT_NAME | ASSAY_OUTPUT_NAME)},
          {"restarts", parameter.is(ASSAY_RESTARTS)}};
}

}  // namespace

Json read_settings(const std::string& text, const std::string& owner) {
  const Node root = parse_yaml("{" + text + "}", {owner, "", false});
  Json settings = Json::object();
  for (const Node& entry : root.entries()) {
    Names items;
    for (const Node& item : entry.items()) items.push_back(item.scalar());
    settings[entry.name] = join(items, ",");
  }
  return settings;
}

Json describe_plugin(const PluginInfo& plugin) {
  Json parameters = Json::array();
  for (const ParameterInfo& parameter : plugin.parameters)
    parameters.push_back(describe_parameter(parameter));
  ParameterInfo seed = seed_parameter();
  seed.help = "Of the inputs that are drawn at random";
  seed.flags = ASSAY_RESTARTS;
  parameters.push_back(describe_parameter(seed));

  Json variants = Json::array();
  for (const VariantInfo& variant : plugin.variants) {
    variants.push_back({{"name", variant.name},
                        {"help", variant.help},
                        {"ignored", variant.ignored},
                        {"onGpu", variant.on_gpu()},
                        {"isAdded", variant.library != 0},
                        {"isPreferred", plugin.preferred(variant.device()) == &variant},
                        {"isBaseline", variant.is_baseline}});
  }
  const Json showcase = read_settings(plugin.studio.showcase, plugin.name + "'s showcase");
  for (const auto& [name, text] : showcase.items()) {
    if (name == seed.name || find_named(plugin.parameters, name) != nullptr) continue;
    fail<UsageError>("{}'s showcase has an {}", plugin.name,
                     unknown_name("parameter", name, names_of(plugin.parameters)));
  }
  return {{"name", plugin.name},
          {"help", plugin.help},
          {"parameters", parameters},
          {"variants", variants},
          {"showcase", showcase},
          {"draws", plugin.studio.has_show},
          {"moves", plugin.studio.has_show && !plugin.studio.carried.empty()}};
}

}  // namespace assay::host

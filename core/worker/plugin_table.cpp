#include "worker/plugin_table.hpp"

#include "common/errors.hpp"
#include "worker/plugin_rules.hpp"

#include <assay/case.hpp>

#include <cstddef>
#include <cstring>

namespace assay::host {
namespace {

// Members that the plugin's struct is too old to have stay zero; newer ones are left behind.
template <class Struct>
Struct copy_known(const Struct* raw) {
  Struct copy{};
  if (raw->size == 0) fail("one of its tables does not set `size`");
  std::memcpy(&copy, raw, std::min<std::size_t>(raw->size, sizeof copy));
  return copy;
}

template <class Struct>
std::vector<Struct> copy_list(const Struct* const* list) {
  std::vector<Struct> copies;
  for (; list != nullptr && *list != nullptr; ++list) copies.push_back(copy_known(*list));
  return copies;
}

Names copy_names(const char* const* list) {
  Names names;
  for (; list != nullptr && *list != nullptr; ++list) names.push_back(from_abi(*list));
  return names;
}

ParameterInfo describe(const assay_parameter& raw) {
  if (raw.type < ASSAY_INTEGER || raw.type > ASSAY_LIST) {
    fail("parameter '{}' has no known type", from_abi(raw.name));
  }
  return {from_abi(raw.name),
          from_abi(raw.help),
          static_cast<Type>(raw.type - ASSAY_INTEGER),
          from_abi(raw.default_value),
          from_abi(raw.minimum),
          from_abi(raw.maximum),
          copy_names(raw.choices),
          from_abi(raw.alternative),
          (raw.flags & ASSAY_INPUT_PATH) != 0,
          (raw.flags & ASSAY_OUTPUT_PATH) != 0,
          (raw.flags & ASSAY_POSITIONAL) != 0,
          (raw.flags & ASSAY_FOLDER) != 0,
          (raw.flags & ASSAY_OUTPUT_NAME) != 0};
}

VariantInfo describe(const assay_variant& raw) {
  if (raw.run == nullptr) fail("variant '{}' has no run function", from_abi(raw.name));
  return {from_abi(raw.name), from_abi(raw.help), copy_names(raw.ignored),
          (raw.flags & ASSAY_PREFERRED) != 0, (raw.flags & ASSAY_GATED) != 0};
}

// A plugin need declare only one side of a pair.
void pair_alternatives(std::vector<ParameterInfo>& parameters) {
  for (const ParameterInfo& parameter : parameters) {
    if (parameter.alternative.empty()) continue;
    ParameterInfo* other = find_named(parameters, parameter.alternative);
    if (other == nullptr || other == &parameter ||
        !(other->alternative.empty() || other->alternative == parameter.name)) {
      fail("'{}' cannot be the alternative of parameter '{}'", parameter.alternative,
           parameter.name);
    }
    other->alternative = parameter.name;
  }
}

}  // namespace

std::string from_abi(const char* text) {
  return text == nullptr ? "" : valid_utf8(text);
}

Value from_abi(const assay_value& value) {
  switch (value.type) {
    case ASSAY_INTEGER: return value.integer;
    case ASSAY_REAL: return value.real;
    case ASSAY_BOOLEAN: return value.integer != 0;
    case ASSAY_TEXT: return from_abi(value.text);
    default: return {};
  }
}

assay_value to_abi(const Value& value) {
  return std::visit(
      [](const auto& held) {
        if constexpr (std::is_same_v<decltype(held), const std::monostate&>) {
          return assay_value{};
        } else {
          return detail::value_of(held);
        }
      },
      value);
}

PluginTable read_table(const assay_plugin* raw) {
  if (raw == nullptr) fail("it could not describe itself");
  if (raw->abi_version != ASSAY_ABI_VERSION) {
    fail("it was built for ABI version {}, and this runner has version {}", raw->abi_version,
         ASSAY_ABI_VERSION);
  }
  PluginTable table;
  const assay_plugin& workload = table.workload = copy_known(raw);
  if (workload.setup == nullptr || workload.verify == nullptr) {
    fail("it has no workload with both setup and verify");
  }
  PluginInfo& info = table.info;
  info.name = from_abi(workload.name);
  info.help = from_abi(workload.help);
  info.compiler = from_abi(workload.compiler);
  info.compiler_flags = from_abi(workload.compiler_flags);
  for (const assay_parameter& parameter : copy_list(workload.parameters)) {
    info.parameters.push_back(describe(parameter));
  }
  pair_alternatives(info.parameters);
  for (const assay_metric& metric : copy_list(workload.metrics)) {
    info.metrics.push_back({from_abi(metric.name), from_abi(metric.help), from_abi(metric.units),
                            metric.combine == ASSAY_LARGEST});
  }
  for (const assay_output& output : copy_list(workload.outputs)) {
    info.outputs.push_back({from_abi(output.name), from_abi(output.help)});
  }
  table.variants = copy_list(workload.variants);
  for (const assay_variant& variant : table.variants) info.variants.push_back(describe(variant));
  check_plugin_rules(info);
  return table;
}

}  // namespace assay::host

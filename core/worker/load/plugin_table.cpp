#include "worker/load/plugin_table.hpp"

#include "common/errors.hpp"
#include "kernels/sources.hpp"
#include "protocol/messages.hpp"

#include <assay/case.hpp>

#include <dlfcn.h>
#include <boost/dll/shared_library.hpp>

#include <cstddef>
#include <cstring>
#include <span>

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
  if (raw.type < ASSAY_INTEGER || raw.type > ASSAY_LIST)
    fail("parameter '{}' has no known type", from_abi(raw.name));
  return {from_abi(raw.name),
          from_abi(raw.help),
          static_cast<Type>(raw.type - ASSAY_INTEGER),
          from_abi(raw.default_value),
          from_abi(raw.minimum),
          from_abi(raw.maximum),
          copy_names(raw.choices),
          from_abi(raw.alternative),
          raw.flags,
          copy_names(raw.needs),
          from_abi(raw.ending)};
}

VariantInfo describe(const assay_variant& raw) {
  if (raw.run == nullptr) fail("variant '{}' has no run function", from_abi(raw.name));
  return {from_abi(raw.name),
          from_abi(raw.help),
          copy_names(raw.ignored),
          (raw.flags & ASSAY_PREFERRED) != 0,
          (raw.flags & ASSAY_GATED) != 0,
          0,
          (raw.flags & ASSAY_BASELINE) != 0};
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

// Adds to what a variant ignores those of these parameters that only other variants use.
void ignore_unused(VariantInfo& variant, const assay_variant& raw,
                   const std::vector<ParameterInfo>& parameters) {
  const Names used = copy_names(raw.uses);
  for (const ParameterInfo& parameter : parameters)
    if (parameter.is(ASSAY_PER_VARIANT) && !contains(used, parameter.name))
      append_new(variant.ignored, {parameter.name});
}

void check_rules(const PluginTable& plugin) {
  check_plugin_rules(plugin.info);
  for (const assay_variant& raw : plugin.variants) {
    check_known(plugin.info, from_abi(raw.name) + " uses", copy_names(raw.uses));
    check_known(plugin.info, from_abi(raw.name) + " compiles with", copy_names(raw.constants));
  }
}

KernelInfo find_kernel(const assay_variant& raw, const fs::path& library) {
  if (raw.kernel == nullptr) return {};
  Names constants = copy_names(raw.uses);
  append_new(constants, copy_names(raw.constants));
  const fs::path named_in = raw.kernel_named_in != nullptr ? raw.kernel_named_in : library;
  for (const fs::path& neighbour : {library, named_in}) {
    const fs::path source = fs::absolute(neighbour).parent_path() / raw.kernel;
    std::error_code absent;
    if (fs::is_regular_file(source, absent))
      return {kernel_files(source, is_cuda_variant(from_abi(raw.name))), constants};
  }
  fail("the kernel of {}, {}, is neither in {} nor beside the library", from_abi(raw.name),
       raw.kernel, named_in.parent_path().string());
}

StudioInfo describe_studio(const assay_plugin& raw) {
  StudioInfo studio{raw.show != nullptr, {}, from_abi(raw.showcase)};
  const Names names = copy_names(raw.carried);
  if (names.size() % 2 != 0) fail("it carries '{}' to no input", names.back());
  for (std::size_t at = 0; at < names.size(); at += 2)
    studio.carried.push_back({names[at], names[at + 1]});
  return studio;
}

void check_workload(const assay_plugin& raw) {
  const bool judges = raw.verify != nullptr || raw.reference != nullptr;
  if (raw.extends == nullptr && (raw.setup == nullptr || !judges))
    fail("it has no workload with both setup and verify, or a reference in its place");
  if (raw.extends != nullptr && (raw.setup != nullptr || judges))
    fail("it extends '{}', so it cannot have a workload of its own", from_abi(raw.extends));
}

const assay_plugin* open_library(const std::string& path) {
  constexpr const char* entry = "assay_plugin_entry";
  // With lazy binding, a missing symbol would surface in the middle of a sweep.
  const auto mode =
      boost::dll::load_mode::rtld_now | static_cast<boost::dll::load_mode::type>(RTLD_NODELETE);
  std::error_code error;
  const boost::dll::shared_library library(fs::absolute(path), error, mode);
  if (error) {
    const char* cause = dlerror();
    fail("it cannot be loaded: {}", cause != nullptr ? cause : error.message());
  }
  if (!library.has(entry)) fail<NotAPlugin>("it is not a plugin: it does not export {}", entry);
  return library.get<decltype(assay_plugin_entry)>(entry)();
}

PluginTable load_library(const std::string& path, LoadScript load_script) {
  const assay_plugin* raw = nullptr;
  if (!is_script(path) || load_script == nullptr)
    raw = open_library(path);
  else if (const char* reason = load_script(path.c_str(), &raw))
    fail("{}", from_abi(reason));
  PluginTable table = read_plugin_table(raw);
  table.info.libraries[0].path = path;
  for (std::size_t index = 0; index < table.variants.size(); ++index)
    table.info.variants[index].kernel = find_kernel(table.variants[index], path);
  return table;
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
        if constexpr (std::is_same_v<decltype(held), const std::monostate&>)
          return assay_value{};
        else
          return detail::value_of(held);
      },
      value);
}

PluginTable read_plugin_table(const assay_plugin* raw) {
  if (raw == nullptr) fail("it could not describe itself");
  if (raw->abi_version != ASSAY_ABI_VERSION) {
    fail("it was built for ABI version {}, and this runner has version {}", raw->abi_version,
         ASSAY_ABI_VERSION);
  }
  PluginTable table;
  const assay_plugin& workload = table.workload = copy_known(raw);
  check_workload(workload);
  PluginInfo& info = table.info;
  info.is_extension = workload.extends != nullptr;
  info.has_resolve = workload.resolve != nullptr;
  info.name = from_abi(info.is_extension ? workload.extends : workload.name);
  info.help = from_abi(workload.help);
  info.libraries = {{"", from_abi(workload.compiler), from_abi(workload.compiler_flags),
                     copy_names(workload.sources)}};
  info.checks = copy_names(workload.checks);
  info.studio = describe_studio(workload);
  for (const assay_parameter& parameter : copy_list(workload.parameters))
    info.parameters.push_back(describe(parameter));
  pair_alternatives(info.parameters);
  for (const assay_metric& metric : copy_list(workload.metrics)) {
    info.metrics.push_back({from_abi(metric.name), from_abi(metric.help), from_abi(metric.units),
                            metric.combine == ASSAY_LARGEST});
  }
  for (const assay_output& output : copy_list(workload.outputs))
    info.outputs.push_back({from_abi(output.name), from_abi(output.help)});
  table.variants = copy_list(workload.variants);
  for (const assay_variant& variant : table.variants) {
    for (ParameterInfo& parameter : info.parameters)
      if (contains(copy_names(variant.uses), parameter.name)) parameter.flags |= ASSAY_PER_VARIANT;
  }
  for (const assay_variant& variant : table.variants)
    ignore_unused(info.variants.emplace_back(describe(variant)), variant, info.parameters);
  if (info.variants.empty()) fail("it has no variants");
  if (!info.is_extension) check_rules(table);  // Otherwise once it has been added.
  return table;
}

void extend(PluginTable& plugin, const PluginTable& extension) {
  PluginInfo& info = plugin.info;
  const PluginInfo& added = extension.info;
  // A variant knows the workload's parameters and those of its own library.
  Names foreign;
  for (const ParameterInfo& parameter : info.parameters)
    if (parameter.library != 0) foreign.push_back(parameter.name);
  for (VariantInfo& variant : info.variants) append(variant.ignored, names_of(added.parameters));
  for (std::size_t index = 0; index < added.variants.size(); ++index) {
    VariantInfo variant = added.variants[index];
    const assay_variant& raw = extension.variants[index];
    if (raw.uses != nullptr) ignore_unused(variant, raw, info.parameters);
    if (variant.preferred) fail("an added variant cannot be preferred, as {} is", variant.name);
    if (const VariantInfo* first = find_named(info.variants, variant.name))
      fail("{} is already in {}", variant.name, info.libraries[first->library].path);
    variant.library = info.libraries.size();
    append_new(variant.ignored, foreign);
    info.variants.push_back(std::move(variant));
  }
  for (const ParameterInfo& parameter : added.parameters)
    info.parameters.emplace_back(parameter).library = info.libraries.size();
  append(plugin.variants, extension.variants);
  append(info.metrics, added.metrics);
  append(info.outputs, added.outputs);
  append(info.checks, added.checks);
  append(info.libraries, added.libraries);
  check_rules(plugin);
}

PluginTable load_plugin(const Names& paths, LoadScript load_script) {
  PluginTable plugin = load_library(paths.at(0), load_script);
  for (const std::string& path : std::span(paths).subspan(1))
    extend(plugin, load_library(path, load_script));
  return plugin;
}

}  // namespace assay::host

#include "experiment/variants.hpp"

#include <fnmatch.h>

namespace assay::host {

Names match_variants(const PluginInfo& plugin, const Node& pattern) {
  const std::string& text = pattern.scalar();
  if (const VariantInfo* preferred = plugin.preferred(text)) return {preferred->name};
  Names matched;
  for (const VariantInfo& variant : plugin.variants) {
    if (fnmatch(text.c_str(), variant.name.c_str(), 0) == 0) matched.push_back(variant.name);
  }
  const bool not_built = text.starts_with("cuda") && plugin.preferred("cuda") == nullptr;
  if (matched.empty() && !not_built) {
    pattern.at.reject("{}", unknown_name("variant", text, names_of(plugin.variants)));
  }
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

}  // namespace assay::host

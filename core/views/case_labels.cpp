#include "views/case_labels.hpp"

namespace assay::host {

CaseLabels::CaseLabels(const PluginInfo& plugin, std::span<const Case> cases)
    : plugin_(plugin),
      first_(cases.empty() ? Case{} : cases[0]),
      varies_(plugin.parameters.size()) {
  for (const Case& current : cases) {
    seed_varies_ |= current.seed != first_.seed;
    for (std::size_t index = 0; index < varies_.size(); ++index)
      if (current.parameters[index] != first_.parameters[index]) varies_[index] = true;
  }
}

std::string CaseLabels::label(const Case& current) const {
  return trim(current.variant + " " + settings(current, true));
}

std::string CaseLabels::settings(const Case& current, bool varying) const {
  Names words;
  if (seed_varies_ == varying) words.push_back("seed=" + std::to_string(current.seed));
  for (std::size_t index = 0; index < varies_.size(); ++index) {
    if (varies_[index] != varying || !is_set(current.parameters[index])) continue;
    words.push_back(plugin_.parameters[index].name + "=" + to_text(current.parameters[index]));
  }
  return printable(join(words, " "));
}

}  // namespace assay::host

#pragma once

#include "experiment/node.hpp"
#include "formula/formula.hpp"
#include "protocol/plugin_info.hpp"

namespace assay::host {

// An expression of `where`.
class Constraint {
 public:
  // Throws UsageError. `prefix` is as in Context.
  Constraint(const Node& expression, const PluginInfo& plugin, const fs::path& prefix);

  // The parameters that it mentions, and perhaps "seed".
  const Names& names() const { return names_; }
  // For the name of this index. Throws UsageError if the value is unset.
  void set(std::size_t index, const Value& value);
  bool holds();

 private:
  std::string translate(const PluginInfo& plugin);

  Location at_;
  std::string written_;
  Names texts_;  // Each stands as its index.
  Names names_;
  std::vector<double> values_;
  std::unique_ptr<Formula> formula_;
};

}  // namespace assay::host

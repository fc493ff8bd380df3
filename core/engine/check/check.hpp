// Tests a plugin on the small and awkward cases that it lists.
#pragma once

#include "engine/context.hpp"
#include "engine/plan/options.hpp"

namespace assay::host {

struct CheckOptions : CaseOptions {
  std::string plugin;
  int device = 0;
  bool sanitize = false;
};

// What became of one variant's cases. They stop at the first failure.
struct VariantCheck {
  std::string variant;
  std::vector<RunCase> passed;
  std::map<Status, int> declined;  // `infeasible` or `skipped`.
  std::string reason;              // For the first of those.
  std::string failure;
  std::optional<Case> failed_case;  // If one is to blame.
  std::string sanitizer_report;     // If that found the failure.
  bool sanitized = false;
};

struct CheckResult {
  PluginInfo plugin;
  std::vector<VariantCheck> variants;
};

CheckResult check_plugin(const Context& context, const CheckOptions& options);

}  // namespace assay::host

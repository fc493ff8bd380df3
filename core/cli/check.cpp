// Tests a plugin on the small and awkward cases that it lists.
#include "cli/commands.hpp"
#include "cli/one_case.hpp"
#include "common/system.hpp"
#include "experiment/expand.hpp"
#include "schedule/catalog.hpp"
#include "schedule/file_claims.hpp"
#include "schedule/interrupt.hpp"
#include "schedule/required_gpu.hpp"
#include "schedule/sanitizer.hpp"
#include "schedule/worker_client.hpp"
#include "views/case_labels.hpp"
#include "views/view.hpp"
#include "worker/usage.hpp"

namespace assay::host {
namespace {

struct CheckPlan {
  Names variants;
  Measure measure{.min_samples = 6, .max_samples = 6, .cold_cache = false, .retakes = false};
  std::vector<Case> cases;
};

CheckPlan plan_checks(const PluginInfo& plugin, const CheckOptions& options) {
  if (plugin.checks.empty()) {
    notice(plugin.name +
           " lists no sizes, so only its defaults are tried; list some with plugin.check(\"n: [1, "
           "33]\")");
  }
  CheckPlan plan;
  for (const std::string& sweep : plugin.checks.empty() ? Names{""} : plugin.checks) {
    const Experiment experiment = read_check(plugin, sweep, plan.measure, options.overrides);
    plan.variants = experiment.variants;
    plan.measure = experiment.measure;
    for (Case& current : expand(experiment)) {
      current.number = std::ssize(plan.cases);
      plan.cases.push_back(std::move(current));
    }
  }
  select_case(plan.cases, options);
  // What a check writes is of no value, so its cases may overwrite each other's files.
  for (const Case& current : plan.cases) FileClaims().add(plugin, {current});
  return plan;
}

// What became of one variant's cases. They stop at the first failure.
struct Tally {
  std::vector<RunCase> passed;
  std::map<Status, int> declined;  // `infeasible` or `skipped`.
  std::string reason;              // For the first of those.
  bool needs_run = false;          // In at least one case,
  std::string excuse;              // or why not.
  std::string failure;
  bool sanitized = false;
};

class Checker {
 public:
  Checker(const PluginInfo& plugin, const CheckOptions& options, const CheckPlan& plan)
      : plugin_(plugin),
        options_(options),
        plan_(plan),
        worker_({.gpu = options.device,
                 .in_process = options.in_process,
                 .check_file = [this](const FileUse& use) { return files_.objection_to(use); }}) {}

  Tally check(const std::string& variant) {
    Tally tally;
    for (const Case& current : plan_.cases) {
      if (current.variant == variant && tally.failure.empty()) check_case(current, tally);
    }
    if (tally.failure.empty() && !tally.passed.empty() && !tally.needs_run && !options_.only_case) {
      tally.failure = fmt::format("{}: verify passed although run was left out, in every case: {}",
                                  variant, tally.excuse);
    }
    if (options_.sanitize && find_named(plugin_.variants, variant)->on_gpu() &&
        tally.failure.empty() && !tally.passed.empty()) {
      sanitize(variant, tally);
    }
    return tally;
  }

 private:
  void check_case(const Case& current, Tally& tally) {
    const RunCase request{plugin_.paths(), current, plan_.measure, {}};
    files_ = {};
    files_.add(plugin_, {current});
    // It also leaves the worker's caches as this case needs them, for the search for leaks.
    Outcome outcome = worker_.run(request);
    const auto audit = [&](Purpose purpose) {
      RunCase changed = request;
      changed.purpose = purpose;
      return worker_.run(changed);
    };
    // This process's heap cannot be counted exactly: it started without exact_heap_tunable.
    if (outcome.status == Status::ok && !options_.in_process) outcome = audit(Purpose::find_leaks);
    if (outcome.status == Status::ok) {
      outcome = audit(Purpose::without_run);
      tally.needs_run |= outcome.status == Status::ok;
      if (outcome.status == Status::skipped) {
        tally.excuse = outcome.message;
        outcome.status = Status::ok;
      }
    }
    if (outcome.status == Status::ok) {
      tally.passed.push_back(request);
    } else if (!is_fault(outcome.status)) {
      if (options_.requires_gpu) refuse_lost_gpu(outcome.message);
      tally.declined[outcome.status] += 1;
      if (tally.reason.empty()) tally.reason = outcome.message;
    } else {
      add_debug_hint(outcome, {"check", plugin_.name}, options_, options_.device, current);
      tally.failure = printable(fmt::format("case {}, {}: {}: {}", current.number, label(current),
                                            status_name(outcome.status), outcome.message));
    }
  }

  void sanitize(const std::string& variant, Tally& tally) {
    const std::filesystem::path sanitizer = find_sanitizer();
    worker_.close();  // A card may allow only one process.
    for (RunCase& request : tally.passed)
      request.measure.min_samples = request.measure.max_samples = 1;
    for (const char* tool : sanitizer_tools) {
      notice(fmt::format("{} under {}", variant, tool));
      const Finding finding = run_sanitized(sanitizer, tool, options_.device, tally.passed);
      if (finding.summary.empty()) continue;
      std::fputs(finding.report.c_str(), stderr);
      tally.failure = printable(fmt::format("{} under {}: {}", variant, tool, finding.summary));
      return;
    }
    tally.sanitized = true;
  }

  // The variant, and the parameters that are not at their defaults.
  std::string label(const Case& current) const {
    Case usual = current;
    std::ranges::transform(plugin_.parameters, usual.parameters.begin(),
                           &ParameterInfo::default_value);
    usual.seed = Case{}.seed;
    return CaseLabels(plugin_, {current, usual}).label(current);
  }

  const PluginInfo& plugin_;
  const CheckOptions& options_;
  const CheckPlan& plan_;
  FileClaims files_;
  WorkerClient worker_;
};

Names tally_row(const std::string& variant, const Tally& tally) {
  Names counts;
  if (!tally.passed.empty()) counts.push_back(fmt::format("{} ok", tally.passed.size()));
  for (const auto& [status, count] : tally.declined)
    counts.push_back(fmt::format("{} {}", count, status_name(status)));
  if (!tally.failure.empty()) return {variant, "FAILED", join(counts)};
  if (tally.passed.empty())
    return {variant, "not checked", join(counts) + ": " + printable(tally.reason)};
  return {variant, "passed",
          join(counts) + (tally.sanitized ? "; clean under compute-sanitizer" : "")};
}

// An extension that does not load would otherwise pass, as the plugin that it was to add to.
void refuse_lost_library(const PluginInfo& plugin, const Names& ignored, const Names& folders) {
  for (const std::string& folder : folders) {
    const auto is_there = [&](const std::filesystem::path& library) {
      return is_same_file(library.parent_path(), folder);
    };
    const auto lost = std::ranges::find_if(ignored, is_there);
    if (lost != ignored.end() && std::ranges::none_of(plugin.paths(), is_there)) {
      fail("{} cannot be used, and nothing else in its folder belongs to {}", *lost, plugin.name);
    }
  }
}

void use_exact_heap_in_workers() {
  const std::string given = environment("GLIBC_TUNABLES");
  setenv("GLIBC_TUNABLES", (given + (given.empty() ? "" : ":") + exact_heap_tunable).c_str(), 1);
}

}  // namespace

int check_command(const CheckOptions& options) {
  Names ignored;
  const PluginInfo plugin =
      plugin_named(find_plugins(options.plugin_dirs, &ignored), options.plugin);
  refuse_lost_library(plugin, ignored, options.plugin_dirs);
  const CheckPlan plan = plan_checks(plugin, options);
  use_exact_heap_in_workers();
  if (options.in_process) notice("leaks are not looked for with --in-process");
  if (!options.in_process) catch_interrupts();
  if (options.requires_gpu) require_gpu(plugin, options.device);
  Checker checker(plugin, options, plan);
  std::vector<Names> rows;
  Names failures;
  std::size_t passed = 0;
  bool sanitized = false;
  for (const std::string& variant : plan.variants) {
    if (options.only_case && variant != plan.cases[0].variant) continue;
    const Tally tally = checker.check(variant);
    rows.push_back(tally_row(variant, tally));
    if (!tally.failure.empty())
      failures.push_back(replace_all(tally.failure, debug_hint, "\n  to debug: "));
    passed += tally.passed.size();
    sanitized |= tally.sanitized;
  }
  print(align_columns(rows));
  if (!failures.empty()) print("\n" + join(failures, "\n") + "\n");
  const char* shortfall = !failures.empty() ? "FAILED"
                          : passed == 0     ? "no case could be checked"
                          : options.sanitize && !sanitized
                              ? "no CUDA case could run, so nothing was sanitized"
                              : nullptr;
  print(fmt::format("\n{}: {}\n", plugin.name, shortfall != nullptr ? shortfall : "passed"));
  return shortfall != nullptr ? exit_failure : 0;
}

}  // namespace assay::host

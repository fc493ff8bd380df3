#include "engine/check/check.hpp"

#include "engine/check/sanitizer.hpp"
#include "engine/plan/file_guard.hpp"
#include "engine/plugins/catalog.hpp"
#include "experiment/expand.hpp"

namespace assay::host {
namespace {

struct CheckPlan {
  Names variants;
  Measure measure{.min_samples = 6, .max_samples = 6, .cold_cache = false, .retakes = false};
  std::vector<FileInput> inputs;
  std::vector<Case> cases;
};

CheckPlan plan_checks(const Context& context, const PluginInfo& plugin,
                      const CheckOptions& options) {
  if (plugin.checks.empty() && options.overrides.assignments.empty()) {
    context.notice(plugin.name +
                   " lists no sizes, so only its defaults are tried; list some with plugin.check(" +
                   (needs_python(plugin.paths()) ? "n=[1, 33])" : "\"n: [1, 33]\")"));
  }
  CheckPlan plan;
  for (const std::string& sweep : plugin.checks.empty() ? Names{""} : plugin.checks) {
    const Experiment experiment = read_check(plugin, sweep, plan.measure, options.overrides);
    for (const std::string& text : experiment.notices) context.notice(text);
    plan.variants = experiment.variants;
    plan.measure = experiment.measure;
    plan.inputs = experiment.inputs;
    for (Case& current : expand(experiment)) {
      current.number = std::ssize(plan.cases);
      plan.cases.push_back(std::move(current));
    }
  }
  select_case(plan.cases, options);
  // What a check writes is of no value, so its cases may overwrite each other's files.
  for (const Case& current : plan.cases) FileGuard().add(plugin, {current});
  return plan;
}

Environment with_exact_heap() {
  const std::string given = environment("GLIBC_TUNABLES");
  return {{"GLIBC_TUNABLES", given + (given.empty() ? "" : ":") + exact_heap_tunable}};
}

class Checker {
 public:
  Checker(const Context& context, const PluginInfo& plugin, const CheckOptions& options,
          const CheckPlan& plan)
      : context_(context),
        plugin_(plugin),
        options_(options),
        plan_(plan),
        worker_(context,
                {.gpu = options.device,
                 .in_process = options.in_process,
                 .environment = with_exact_heap(),
                 .check_file = [this](const FileUse& use) { return files_.objection_to(use); }}) {}

  VariantCheck check(const std::string& variant) {
    VariantCheck found;
    found.variant = variant;
    needs_run_ = false;
    for (const Case& current : plan_.cases)
      if (current.variant == variant && found.failure.empty()) check_case(current, found);
    if (found.failure.empty() && !found.passed.empty() && !needs_run_ && !options_.only_case) {
      found.failure = fmt::format("{}: verify passed although run was left out, in every case: {}",
                                  variant, excuse_);
    }
    if (options_.sanitize && find_named(plugin_.variants, variant)->on_gpu() &&
        found.failure.empty() && !found.passed.empty())
      sanitize(variant, found);
    return found;
  }

 private:
  void check_case(const Case& current, VariantCheck& found) {
    RunCase request{plugin_.paths(), current, plan_.measure, {}};
    request.inputs = plan_.inputs;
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
    if (outcome.status == Status::ok && options_.in_process == nullptr)
      outcome = audit(Purpose::find_leaks);
    if (outcome.status == Status::ok) {
      outcome = audit(Purpose::without_run);
      needs_run_ |= outcome.status == Status::ok;
      if (outcome.status == Status::skipped) {
        excuse_ = outcome.message;
        outcome.status = Status::ok;
      }
    }
    if (outcome.status == Status::ok) {
      found.passed.push_back(request);
    } else if (!is_fault(outcome.status)) {
      if (options_.requires_gpu) refuse_lost_gpu(outcome.message);
      found.declined[outcome.status] += 1;
      if (found.reason.empty()) found.reason = outcome.message;
    } else {
      add_debug_hint(outcome, {"check", options_.plugin}, options_, options_.device, current);
      found.failure = fmt::format("{}: {}", status_name(outcome.status), outcome.message);
      found.failed_case = current;
    }
  }

  void sanitize(const std::string& variant, VariantCheck& found) {
    const fs::path sanitizer = find_sanitizer();
    worker_.close();  // A card may allow only one process.
    for (RunCase& request : found.passed)
      request.measure.min_samples = request.measure.max_samples = 1;
    for (const char* tool : sanitizer_tools) {
      context_.notice(fmt::format("{} under {}", variant, tool));
      const Finding finding =
          run_sanitized(context_, sanitizer, tool, options_.device, found.passed);
      if (finding.summary.empty()) continue;
      found.sanitizer_report = finding.report;
      found.failure = fmt::format("{} under {}: {}", variant, tool, finding.summary);
      return;
    }
    found.sanitized = true;
  }

  const Context& context_;
  const PluginInfo& plugin_;
  const CheckOptions& options_;
  const CheckPlan& plan_;
  FileGuard files_;
  WorkerClient worker_;
  bool needs_run_ = false;  // In at least one case of the variant,
  std::string excuse_;      // or why not.
};

// An extension that does not load would otherwise pass, as the plugin that it was to add to.
void refuse_lost_library(const PluginInfo& plugin, const Names& ignored, const Names& folders) {
  for (const std::string& folder : folders) {
    const auto is_there = [&](const fs::path& library) {
      return is_same_file(library.parent_path(), folder);
    };
    const auto lost = std::ranges::find_if(ignored, is_there);
    if (lost != ignored.end() && std::ranges::none_of(plugin.paths(), is_there))
      fail("{} cannot be used, and nothing else in its folder belongs to {}", *lost, plugin.name);
  }
}

PluginInfo find_whole_plugin(const Context& context, const CheckOptions& options) {
  Catalog catalog(context, options.plugin_dirs);
  PluginInfo plugin = catalog.get(options.plugin);
  refuse_lost_library(plugin, catalog.ignored(), options.plugin_dirs);
  return plugin;
}

}  // namespace

CheckResult check_plugin(const Context& context, const CheckOptions& options) {
  CheckResult result{find_whole_plugin(context, options), {}};
  const CheckPlan plan = plan_checks(context, result.plugin, options);
  if (options.in_process != nullptr) context.notice("leaks are not looked for with --in-process");
  if (options.requires_gpu) require_gpu(context, result.plugin, options.device);
  Checker checker(context, result.plugin, options, plan);
  for (const std::string& variant : plan.variants)
    if (!options.only_case || variant == plan.cases[0].variant)
      result.variants.push_back(checker.check(variant));
  return result;
}

}  // namespace assay::host

#include "engine/tool.hpp"

#include "engine/plan/file_guard.hpp"
#include "engine/workers/client.hpp"
#include "experiment/expand.hpp"

namespace assay::host {
namespace {

std::string default_variant(const PluginInfo& plugin, WorkerClient& worker) {
  const VariantInfo* cpu = plugin.preferred("cpu");
  const VariantInfo* cuda = plugin.preferred("cuda");
  const bool on_gpu = cpu == nullptr || (cuda != nullptr &&
                                         !worker.ask_or_blank<GpuInfo>(DescribeGpu{}).name.empty());
  return (on_gpu ? cuda : cpu)->name;
}

}  // namespace

ToolResult run_tool(const Context& context, const PluginInfo& plugin, const std::string& variant,
                    const Settings& settings, WorkerOptions options) {
  FileGuard files;
  options.check_file = [&](const FileUse& use) { return files.objection_to(use); };
  WorkerClient worker(context, options);
  Experiment experiment;
  experiment.plugin = plugin;
  experiment.params = settings;
  experiment.variants = {variant.empty() ? default_variant(plugin, worker) : variant};
  const Case current = expand(experiment).at(0);
  files.add(plugin, {current});
  const Measure measure{
      .timeout_s = std::numeric_limits<double>::infinity(), .cold_cache = false, .once = true};
  return {current.variant, worker.run({plugin.paths(), current, measure, {}})};
}

}  // namespace assay::host

// A plugin as a tool: one case, once, verified.
#pragma once

#include "engine/workers/process.hpp"
#include "experiment/experiment.hpp"

namespace assay::host {

struct ToolResult {
  std::string variant;
  Outcome outcome;
};

// Without a `variant`, it takes the preferred one: on the GPU, if there is one.
ToolResult run_tool(const Context& context, const PluginInfo& plugin, const std::string& variant,
                    const Settings& settings, WorkerOptions options);

}  // namespace assay::host

#include "workbench.hpp"

#include "common/statistics.hpp"
#include "folder.hpp"
#include "views/remarks.hpp"

namespace assay::host {

Json Workbench::measure(const Json& asked, const std::stop_token& stop) {
  ChosenCase chosen(plugin, asked);
  chosen.request.measure.budget_s = 0.3;
  chosen.request.measure.timeout_s = 60;
  const Outcome outcome = timer_.use(
      stop, [&](const FileUse& use) { return chosen.objection_to(use); },
      [&](WorkerClient& worker) { return worker.run(chosen.request); });
  Json result{{"status", status_name(outcome.status)},
              {"message", outcome.message},
              {"inEffect", values_by_name(plugin, outcome.parameters)}};
  if (outcome.status != Status::ok) return result;
  const Measurement& measured = outcome.measurement;
  const Summary times = widened(summarize(measured.times_s), measured.resolution_s);
  result["median"] = times.median;
  result["interval"] = {times.ci_low, times.ci_high};
  result["samples"] = measured.times_s.size();
  result["inputsRepeat"] = measured.values.text("run_inputs") == "same";
  if (measured.is_upper_bound)
    result["bound"] = bound_warning(measured.values.text("run_disturbed_by"));
  return result;
}

Json Workbench::write_files(const Json& asked, const std::stop_token& stop) {
  ChosenCase chosen(plugin, asked);
  RunCase& request = chosen.request;
  request.measure = {.timeout_s = INFINITY, .cold_cache = false, .once = true};
  request.writes_files = true;
  const bool replaces = asked.value("replace", false);
  Names written;
  std::string taken;
  const auto note = [&](const fs::path& file) {
    append_new(written, {file.lexically_normal()});
    if (!replaces && fs::exists(file)) taken = file.lexically_normal();
  };
  for (const NamedFile& file : named_outputs(plugin, request.current.parameters))
    if (!file.parameter->is(ASSAY_STEM | ASSAY_SHARED)) note(file.path);
  if (!taken.empty()) throw FileExists(taken);
  const auto check_file = [&](const FileUse& use) {
    const std::string objection = chosen.objection_to(use);
    if (objection.empty() && use.is_output) note(use.path);
    return objection.empty() && !taken.empty() ? taken + " exists" : objection;
  };
  const Outcome outcome =
      timer_.use(stop, check_file, [&](WorkerClient& worker) { return worker.run(request); });
  if (!taken.empty()) throw FileExists(taken);
  if (outcome.status != Status::ok)
    fail<UsageError>("{}: {}", status_name(outcome.status), outcome.message);
  return {{"written", written}};
}

}  // namespace assay::host

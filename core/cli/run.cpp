#include "cli/job.hpp"
#include "cli/sweep.hpp"
#include "common/units.hpp"
#include "schedule/interrupt.hpp"
#include "schedule/required_gpu.hpp"
#include "schedule/resuming.hpp"
#include "views/case_labels.hpp"
#include "views/summary.hpp"

#include <fnmatch.h>

namespace assay::host {
namespace {

void print_plan(const Experiment& experiment, const std::vector<Case>& cases) {
  if (cases.empty()) {
    print("no cases to run\n");
    return;
  }
  const CaseLabels labels(experiment.plugin, cases);
  print(fmt::format("{}: {}\n\n", experiment.plugin.name, labels.constants()));
  for (const Case& current : cases) {
    print(fmt::format("{:>4}  {}\n", current.number, labels.label(current)));
  }
  print(fmt::format("\n{} case{}; nothing was run\n", cases.size(), cases.size() > 1 ? "s" : ""));
}

// Those that the experiment would run in the other build, and this one lacks.
Names lost_variants(const Experiment& experiment, const PluginInfo& other) {
  Names lost;
  for (const VariantInfo& variant : other.variants) {
    const auto selects = [&](const std::string& pattern) {
      if (other.preferred(pattern) == &variant)
        return experiment.plugin.preferred(pattern) == nullptr;
      return fnmatch(pattern.c_str(), variant.name.c_str(), 0) == 0;
    };
    if (find_named(experiment.plugin.variants, variant.name) == nullptr &&
        std::ranges::any_of(experiment.variant_patterns, selects)) {
      lost.push_back(variant.name);
    }
  }
  return lost;
}

int exit_status(const Table& cases) {
  if (cases.rows() == 0) return 0;
  const auto& statuses = cases.get<Texts>("status");
  const Texts verdicts = cases.has("run_verdict") ? cases.get<Texts>("run_verdict") : Texts{};
  const auto are_all = [&](const Texts& cells, const char* name) {
    return std::cmp_equal(std::ranges::count(cells, name), cases.rows());
  };
  for (std::size_t status = 0; status < status_names.size(); ++status) {
    if (is_fault(static_cast<Status>(status)) && contains(statuses, status_names[status]))
      return exit_failure;
  }
  if (contains(verdicts, "slower") || contains(verdicts, "broken") || are_all(statuses, "skipped"))
    return exit_failure;
  if (are_all(verdicts, "unpaired")) fail("no case could be compared with the other build");
  return 0;
}

Destination destination_of(const RunOptions& options, Job& job) {
  Destination destination = options.destination;
  destination.stem = job.experiment.name;
  if (options.shard.count > 1) {
    destination.stem += fmt::format(".shard-{}-of-{}", options.shard.index, options.shard.count);
  }
  if (destination.resume && destination.path.empty()) {
    destination.path = find_resumable(destination.stem, job.attributes, job.inputs);
  }
  return destination;
}

// Leaves the job with the cases that the archive lacks.
Archive resume_or_start(const std::filesystem::path& path, const RunOptions& options, Job& job) {
  if (!options.destination.resume || !std::filesystem::exists(path)) {
    Archive archive;
    archive.attributes = job.attributes;
    return archive;
  }
  Archive archive = open_to_resume(path, job.attributes, job.inputs);
  const std::size_t planned = job.cases.size();
  keep_missing(job.cases, archive.ledger(), options.retries);
  notice(fmt::format("resuming {}: {} of {} cases are left to run", path.string(), job.cases.size(),
                     planned));
  return archive;
}

// False if interrupted.
bool run_and_publish(const RunOptions& options, const Job& job, Recorder& recorder) {
  const bool is_done = job.cases.empty() && recorder.archive().ledger().size() > 0;
  std::optional<Sweep> sweep;
  if (!is_done) sweep.emplace(options, job, recorder);
  try {
    const bool finished = is_done || sweep->run();
    sweep.reset();
    recorder.publish();
    return finished;
  } catch (const std::runtime_error& error) {
    sweep.reset();
    if (!recorder.last_write_failed()) recorder.publish_if_possible();
    print(format_summary(recorder.archive().results()));
    fail("{}. Once that is mended, --resume goes on from the cases that were recorded",
         error.what());
  }
}

}  // namespace

int run_command(const RunOptions& options) {
  const Stopwatch watch;
  Job job = prepare_job(options);
  const Destination destination = destination_of(options, job);
  if (!options.dry_run || !destination.resume) check_destination(destination);
  if (options.dry_run) {
    const std::filesystem::path usual = default_path(destination.stem, 1);
    if (destination.path.empty() && !std::filesystem::exists(usual)) job.files.write_results(usual);
    resume_or_start(destination.path, options, job);
    print_plan(job.experiment, job.cases);
    return 0;
  }

  for (const int device : options.devices) {
    if (options.requires_gpu) require_gpu(job.experiment.plugin, device);
  }
  Claim claim = claim_destination(destination);
  if (!options.in_process)
    catch_interrupts();  // Until here, they may simply end the wait for a lock.
  Archive archive = resume_or_start(claim.path, options, job);
  Recorder recorder(job.experiment, std::move(archive), std::move(claim), job.inputs);
  const bool finished = run_and_publish(options, job, recorder);

  const std::string path = recorder.path();
  const Results results = path.empty() ? recorder.archive().results() : read_results(path);
  print(format_summary(results));
  print(fmt::format("{} after {}; {}\n", finished ? "Finished" : "Interrupted",
                    format_duration(watch.seconds()),
                    path.empty() ? "without -o, no file was written" : "results are in " + path));
  if (!finished) {
    notice("--resume runs the rest");
    return exit_interrupted;
  }
  if (options.requires_gpu)
    std::ranges::for_each(results.cases.get<Texts>("message"), refuse_lost_gpu);
  const Names lost = job.other ? lost_variants(job.experiment, job.other->plugin) : Names{};
  if (!lost.empty() && !options.only_case) {
    fail("only the other build has {}; if that is meant, name the rest with --variant", join(lost));
  }
  return exit_status(results.cases);
}

}  // namespace assay::host

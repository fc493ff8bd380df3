#include "schedule/recorder.hpp"

#include "results/result_file.hpp"

#include <assay/support/staged_file.hpp>

#include <fmt/chrono.h>

#include <ctime>

namespace assay::host {
namespace {

namespace fs = std::filesystem;

std::string now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

[[noreturn]] void refuse_existing(const fs::path& path) {
  fail<UsageError>("{} exists; choose another name, or replace it with --force", path.string());
}

}  // namespace

void check_destination(const Destination& destination) {
  std::error_code ignored;
  const fs::path& path = destination.path;
  if (path.empty()) return;
  if (!path.has_filename() || fs::is_directory(path, ignored)) {
    fail<UsageError>("{} is a folder; -o takes the name of a file", path.string());
  }
  if (!destination.force && fs::exists(path, ignored)) refuse_existing(path);
}

Recorder::Recorder(const Experiment& experiment, std::size_t planned, Table machine,
                   const std::string& command, const Destination& destination)
    : experiment_(experiment),
      planned_(planned),
      machine_(std::move(machine)),
      attributes_{{"name", experiment.name},
                  {"description", experiment.description},
                  {"experiment", experiment.text},
                  {"baseline", experiment.baseline},
                  {"command", command},
                  {"planned_cases", static_cast<std::int64_t>(planned)},
                  {"started", now()}} {
  if (destination.none) return;
  const bool named = !destination.path.empty();
  const fs::path results = "results";
  path_ = named ? destination.path : results / (experiment.name + ".h5");
  std::error_code error;
  if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
  if (error) fail("cannot make the folder for {}: {}", path_.string(), error.message());

  for (int number = 2; !write(destination.force); ++number) {
    if (named) refuse_existing(path_);
    path_ = results / fmt::format("{}-{}.h5", experiment.name, number);
  }
}

void Recorder::publish_if_due() {
  if (records_.size() == published_ || since_write_.seconds() < 20 * write_s_) return;
  try {
    publish();
  } catch (const std::runtime_error& error) {
    notice(fmt::format("{}; going on, and trying again later", error.what()));
    write_s_ = std::max(write_s_, 1.0);
    since_write_.restart();
  }
}

void Recorder::publish() {
  if (!path_.empty()) write(true);
}

Results Recorder::results() const {
  Attributes attributes = attributes_;
  attributes["complete"] = std::int64_t{records_.size() == planned_ ? 1 : 0};
  attributes["updated"] = now();
  Table machines = machine_;
  add_bandwidth(machines, bandwidth_);
  return {std::move(attributes),
          tabulate_cases(experiment_.plugin, records_, experiment_.baseline,
                         experiment_.measure.cold_cache, bandwidth_),
          tabulate_samples(records_), std::move(machines)};
}

bool Recorder::write(bool may_replace) {
  if (!may_replace && fs::exists(path_)) return false;
  const Stopwatch watch;
  StagedFile staged(path_);
  try {
    write_results(staged.path(), results(), saved_outputs(records_));
  } catch (const std::runtime_error& error) {
    fail("cannot write {}: {}", path_.string(), error.what());
  }
  if (may_replace) {
    staged.commit();
  } else if (!staged.commit_if_absent()) {
    return false;
  }
  published_ = records_.size();
  write_s_ = watch.seconds();
  since_write_.restart();
  return true;
}

}  // namespace assay::host

#include "schedule/recorder.hpp"

#include "common/system.hpp"
#include "results/origins.hpp"
#include "results/tabulate.hpp"

namespace assay::host {

Recorder::Recorder(const Experiment& experiment, Archive archive, Claim claim, InputFiles inputs)
    : experiment_(experiment),
      archive_(std::move(archive)),
      claim_(std::move(claim)),
      inputs_(std::move(inputs)),
      is_stale_(claim_.journal && !claim_.journal->is_empty()) {
  archive_.attributes["inputs"] = manifest_text(inputs_.checksums());
}

void Recorder::begin() {
  archive_.ledger().add({{},
                         tabulate_cases(experiment_.plugin, {}, experiment_.measure.cold_cache),
                         tabulate_samples({}),
                         {}});
  is_stale_ = true;
  publish();
}

void Recorder::make_room() {
  check_claim();
  if (path().empty() || claim_.journal->reserve()) return;
  publish();
  if (!claim_.journal->reserve()) fail("there is no room left on the disk of {}", path().string());
}

void Recorder::add(Record& record, const Integers& machine_numbers) {
  JournalEntry entry;
  entry.cases = tabulate_cases(experiment_.plugin, {&record, 1}, experiment_.measure.cold_cache);
  renumber_machines(entry.cases, machine_numbers);
  entry.samples = tabulate_samples({&record, 1});
  entry.saved = std::move(record.outcome.measurement.saved);
  entry.inputs = std::exchange(new_inputs_, "");
  keep(std::move(entry));
}

Manifest Recorder::expected_inputs(const Case& current) {
  Names paths;
  const std::vector<ParameterInfo>& parameters = experiment_.plugin.parameters;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Value& value = current.parameters[index];
    if (parameters[index].input_path && is_set(value)) paths.push_back(to_text(value));
  }
  append(paths, latest_inputs_);
  return inputs_.contents(paths);
}

Names Recorder::note_inputs(Record& record, const Manifest& before) {
  latest_inputs_ = record.outcome.inputs;
  for (const std::string& path : latest_inputs_) new_inputs_ += inputs_.note(path);
  Manifest contents = expected_inputs(record.requested);
  Names changed;
  for (auto& [name, checksum] : contents) {
    const bool has_changed = inputs_.has_changed(name);
    const bool was_steady = before.contains(name) ? before.at(name) == checksum : !has_changed;
    if (!was_steady) checksum = changing_file;
    if (has_changed || !was_steady) changed.push_back(name);
  }
  record.input_files = manifest_text(contents);
  if (!contents.empty()) record.input_files.pop_back();
  return changed;
}

void Recorder::update_machines(const Table& machines) {
  JournalEntry entry;
  entry.machines = machines;
  keep(std::move(entry));
}

void Recorder::keep(JournalEntry entry) {
  entry.sweep_id = static_cast<std::int64_t>(sweep_id());
  can_append_ = can_append_ && claim_.journal->is_ours() && std::filesystem::exists(path()) &&
                claim_.journal->append(entry);
  archive_.add(std::move(entry));
  is_stale_ = true;
  if (!can_append_) publish();
}

void Recorder::check_claim() {
  if (path().empty()) return;
  const bool is_ours = claim_.journal && claim_.journal->is_ours();
  if (is_ours && std::filesystem::exists(path())) {
    closed_ = closed_permissions(path());
    return;
  }
  close_new_files(closed_);
  is_stale_ = true;
  can_append_ = false;
  if (is_ours) return;
  const std::string lost = path();
  claim_again(claim_, written_);
  notice(lost == path() ? fmt::format("{} or its lock was removed; it is written again", lost)
                        : fmt::format("another runner has taken {}; all cases go to {}", lost,
                                      path().string()));
}

void Recorder::publish_if_due() {
  if (is_stale_ && since_write_.seconds() >= 20 * write_s_) publish_if_possible();
}

void Recorder::publish_if_possible() {
  try {
    publish();
  } catch (const std::runtime_error& error) {
    notice(fmt::format("{}; its journal has the latest cases", error.what()));
    write_s_ = std::max(write_s_, 1.0);
  }
}

void Recorder::publish() {
  check_claim();
  if (!is_stale_ || path().empty()) return;
  const Stopwatch watch;
  since_write_.restart();
  last_write_failed_ = true;
  while (!archive_.publish(path(), claim_.journal.get())) check_claim();
  last_write_failed_ = false;
  std::error_code absent;
  written_ = std::filesystem::last_write_time(path(), absent);
  can_append_ = claim_.journal->is_ours() && claim_.journal->clear();
  is_stale_ = false;
  write_s_ = watch.seconds();
  since_write_.restart();
}

}  // namespace assay::host

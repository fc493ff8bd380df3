#pragma once

#include "experiment/experiment.hpp"
#include "results/archive.hpp"
#include "results/record.hpp"
#include "schedule/destination.hpp"
#include "schedule/input_files.hpp"

namespace assay::host {

// Puts each finished case into the journal at once, and into the result file when that is due.
// Every call that writes throws if what it was given could be kept nowhere but in memory.
class Recorder {
 public:
  Recorder(const Experiment& experiment, Archive archive, Claim claim, InputFiles inputs);

  // Before begin. Returns the number that each row has in the file.
  Integers add_machines(const Table& machines) { return archive_.ledger().add_machines(machines); }
  // The first write, so that a bad destination fails before any work is done.
  void begin();
  // Before a case, so that a full disk stops the sweep while nothing is at stake.
  void make_room();
  // Takes the record's saved arrays. Its library n ran on machine machine_numbers[n].
  void add(Record& record, const Integers& machine_numbers);
  // What is in the files that the case is likely to read, before it runs.
  Manifest expected_inputs(const Case& current);
  // Notes in the record what it read. Returns those that are not what the sweep began with.
  Names note_inputs(Record& record, const Manifest& before);
  void update_machines(const Table& machines);

  // As often as keeps writing below a twentieth of the sweep's time.
  void publish_if_due();
  void publish_if_possible();  // A failure is only a notice.
  void publish();
  bool last_write_failed() const { return last_write_failed_; }

  const std::filesystem::path& path() const { return claim_.path; }  // Empty if there is no file.
  const Archive& archive() const { return archive_; }
  std::uint64_t sweep_id() const {
    return attribute<std::int64_t>(archive_.attributes, "sweep_id");
  }

 private:
  void keep(JournalEntry entry);
  // Notices if the file or its folder has been removed, or another runner has taken it over.
  void check_claim();

  const Experiment& experiment_;
  Archive archive_;
  Claim claim_;
  InputFiles inputs_;
  Names latest_inputs_;     // That a plugin said it read.
  std::string new_inputs_;  // Lines for the attribute, which go with the next case.
  bool is_stale_;           // Whether the file lacks something.
  bool can_append_ = false;
  bool last_write_failed_ = false;
  std::filesystem::file_time_type written_;
  std::filesystem::perms closed_{};  // In the file, when it was last seen.
  Stopwatch since_write_;
  double write_s_ = 0;
};

}  // namespace assay::host

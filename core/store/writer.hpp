#pragma once

#include "store/builder.hpp"
#include "store/destination.hpp"

namespace assay::host {

// Owns a result file. It puts each entry into the journal at once, and into the file when that is
// due. Every call that writes throws if what it was given could be kept nowhere but in memory.
class ResultWriter {
 public:
  // Locks the destination, and changes no result. The file will lack the `closed` rights.
  ResultWriter(const Destination& destination, const Caller& caller, fs::perms closed = {});

  // What is changed here reaches the file with the next `write`.
  ResultBuilder& contents() { return contents_; }
  const fs::path& path() const { return locked_.path; }  // Empty if there is no file.

  // Before a case, so that a full disk stops the sweep while nothing is at stake.
  void make_room();
  void append(JournalEntry entry);

  void write();
  // These write only if the file lacks something.
  void flush();
  void try_flush();     // A failure is only a notice.
  void flush_if_due();  // Likewise, and as often as keeps writing below a twentieth of the time.
  bool last_write_failed() const { return last_write_failed_; }

 private:
  // False if the file or its folder has been removed, or another runner has taken it over.
  bool is_intact();
  void check_lock();

  Caller caller_;  // Without its stop token: finished cases are kept all the same.
  LockedPath locked_;
  ResultBuilder contents_;
  bool is_stale_;
  bool can_append_ = false;
  bool last_write_failed_ = false;
  fs::file_time_type written_;
  fs::perms closed_;  // In the file, when it was last seen.
  Stopwatch since_check_;
  Stopwatch since_write_;
  double write_s_ = 0;
};

}  // namespace assay::host

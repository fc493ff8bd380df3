#include "store/writer.hpp"

#include "common/system.hpp"

namespace assay::host {

ResultWriter::ResultWriter(const Destination& destination, const Caller& caller, fs::perms closed)
    : caller_{caller.notice, {}},
      locked_(lock_destination(destination, caller)),
      is_stale_(locked_.journal && !locked_.journal->is_empty()),
      closed_(closed) {
  if (closed == fs::perms::none) return;
  std::error_code absent;
  fs::permissions(path(), closed, fs::perm_options::remove, absent);
}

void ResultWriter::write() {
  is_stale_ = true;
  flush();
}

void ResultWriter::make_room() {
  if (!can_append_) check_lock();
  if (path().empty() || locked_.journal->reserve()) return;
  flush();
  if (!locked_.journal->reserve()) fail("there is no room left on the disk of {}", path().string());
}

void ResultWriter::append(JournalEntry entry) {
  entry.sweep_id = contents_.attributes.number("sweep_id");
  // Asking is slow beside a brief case.
  const bool was_just_checked = since_check_.seconds() < 0.01;
  can_append_ = can_append_ && (was_just_checked || is_intact()) && locked_.journal->append(entry);
  contents_.add(std::move(entry));
  is_stale_ = true;
  if (!can_append_) flush();
}

bool ResultWriter::is_intact() {
  if (!locked_.journal || !locked_.journal->is_ours() || !fs::exists(path())) return false;
  closed_ = closed_permissions(path());
  since_check_.restart();
  return true;
}

void ResultWriter::check_lock() {
  if (path().empty() || is_intact()) return;
  is_stale_ = true;
  can_append_ = false;
  if (locked_.journal && locked_.journal->is_ours()) return;
  const std::string lost = path();
  locked_.journal.reset();
  locked_ = lock_again(lost, written_, closed_, caller_);
  caller_.notice(
      lost == path()
          ? fmt::format("{} or its lock was removed; it is written again", lost)
          : fmt::format("another runner has taken {}; all cases go to {}", lost, path().string()));
}

void ResultWriter::flush_if_due() {
  if (is_stale_ && since_write_.seconds() >= 20 * write_s_) try_flush();
}

void ResultWriter::try_flush() {
  try {
    flush();
  } catch (const std::runtime_error& error) {
    caller_.notice(fmt::format("{}; its journal has the latest cases", error.what()));
    write_s_ = std::max(write_s_, 1.0);
  }
}

void ResultWriter::flush() {
  check_lock();
  if (!is_stale_ || path().empty()) return;
  const Stopwatch watch;
  since_write_.restart();
  last_write_failed_ = true;
  while (!contents_.write(path(), locked_.journal.get(), closed_)) check_lock();
  last_write_failed_ = false;
  std::error_code absent;
  written_ = fs::last_write_time(path(), absent);
  can_append_ = locked_.journal->is_ours() && locked_.journal->clear();
  is_stale_ = false;
  write_s_ = watch.seconds();
  since_write_.restart();
}

}  // namespace assay::host

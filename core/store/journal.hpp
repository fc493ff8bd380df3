// OUT.h5.journal: what has finished since OUT.h5 was last written. docs/results.md has the format.
#pragma once

#include "common/system.hpp"
#include "store/journal_entry.hpp"
#include "store/writer_lock.hpp"

#include <assay/support/stopwatch.hpp>

#include <sys/types.h>

#include <memory>

namespace assay::host {

fs::path journal_of(const fs::path& results);

// The entries up to the first that is not whole; none if there is no such file.
std::vector<JournalEntry> read_journal(const fs::path& journal);

// Whoever has the journal open for writing owns the result file. The lock ends with the process.
class Journal {
 public:
  // Null if another process has it. Leaves what it holds as it is. A new one lacks the `closed`
  // rights.
  static std::unique_ptr<Journal> acquire(const fs::path& results, const Caller& caller = {},
                                          fs::perms closed = {});
  static bool is_held(const fs::path& results, const Caller& caller);

  Journal(fs::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  ~Journal();  // Removes it if it is empty.

  // False if it has been removed, or another runner has taken it over. Then it must not be used.
  bool is_ours() const;

  // These three return false if they fail.
  // Call it when the result file holds every entry.
  bool clear();
  // Legal after clear, and until it has failed.
  bool append(const JournalEntry& entry);
  // Sets disk space aside for an entry as large as any so far, where the file system can.
  bool reserve();
  bool is_empty() const;

 private:
  bool write(std::string_view bytes);

  fs::path path_;
  Descriptor descriptor_;
  std::unique_ptr<WriterLock> lock_;
  off_t length_ = 0;
  off_t reserved_ = 0;
  off_t largest_entry_ = 0;
  Stopwatch since_sync_;
};

}  // namespace assay::host

// Everything that belongs in one result file, while more is added to it.
#pragma once

#include "results/journal.hpp"
#include "results/ledger.hpp"
#include "results/result_file.hpp"

namespace assay::host {

class Archive {
 public:
  // With what its journal adds. Throws UsageError.
  static Archive open(const std::filesystem::path& path);

  void add(JournalEntry entry);
  void add(Archive other);
  void remove(std::int64_t number);
  Ledger& ledger() { return ledger_; }
  const Ledger& ledger() const { return ledger_; }
  Results results() const { return ledger_.settle(attributes); }

  // Appending to HDF5 in place can damage a file when the process is killed, so each version is
  // written whole, and then renamed over the last. Throws, and leaves that one, if it cannot.
  // Returns false, and leaves it too, if the journal is no longer ours by then.
  bool publish(const std::filesystem::path& path, const Journal* journal = nullptr);

  Attributes attributes;

 private:
  Ledger ledger_;
  Outputs outputs_;
};

// A file's tables, with the cases that are still in its journal. Throws UsageError.
Results read_latest(const std::filesystem::path& path, const ColumnFilter& is_wanted = nullptr);

std::string utc_now();

}  // namespace assay::host

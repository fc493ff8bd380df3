#pragma once

#include "store/journal.hpp"
#include "store/result_file.hpp"
#include "store/table.hpp"

namespace assay::host {

// Builds the contents of one result file from pieces: an earlier version of it, journal entries and
// shards. Their cases may have run at different times, and on different machines.
class ResultBuilder {
 public:
  // With what its journal adds. Throws UsageError.
  static ResultBuilder open(const fs::path& path);

  // A case replaces an earlier one of its number. Cases that come without machines refer to ours.
  void add(JournalEntry entry);
  void add(ResultBuilder other);
  // Returns the number that each row has here. A machine that is known keeps its row, and the
  // larger of each measurement.
  Integers add_machines(const Table& machines);
  void remove(std::int64_t number);

  std::size_t size() const { return row_of_.size(); }
  bool has(std::int64_t number) const { return row_of_.contains(number); }
  Integers numbers() const;
  Row row(std::int64_t number) const { return {&cases_, row_of_.at(number)}; }
  std::string status(std::int64_t number) const { return to_text(row(number)["status"]); }
  // Whether a retry would leave the case alone.
  bool is_settled(std::int64_t number) const {
    return status(number) == "ok" || status(number) == "infeasible";
  }

  // In the order of the cases, and with the columns that depend on other rows.
  Results results() const;

  // Appending to HDF5 in place can damage a file when the process is killed, so each version is
  // written whole, and then renamed over the last. Throws, and leaves that one, if it cannot.
  // Returns false, and leaves it too, if the journal is no longer ours by then.
  bool write(const fs::path& path, const Journal* journal = nullptr, fs::perms closed = {});

  Attributes attributes;

 private:
  // A table with any number of rows for each case.
  struct Details {
    Table table;
    std::vector<std::size_t> owners;  // For each row, its row of cases_.
  };

  void add_tables(Results part);
  void add_details(Details& details, Table more, const char* name);
  Table details_of(const Details& details, const std::vector<std::size_t>& cases) const;

  Table cases_;
  Details samples_;
  Details kernels_;
  Table machines_;
  Outputs outputs_;
  std::map<std::int64_t, std::size_t> row_of_;
};

// A file's tables, with the cases that are still in its journal. Throws UsageError.
Results read_latest(const fs::path& path, const ColumnFilter& is_wanted = nullptr);

std::string utc_now();

// `speedup` and the shares, which set a case against another, or against its machine.
void fill_relative_columns(Results& results);

}  // namespace assay::host

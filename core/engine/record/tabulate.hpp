// From a finished case to its rows in a result file.
#pragma once

#include "compare/verdict.hpp"
#include "experiment/experiment.hpp"
#include "protocol/messages.hpp"
#include "protocol/outcome.hpp"
#include "store/journal_entry.hpp"
#include "store/manifest.hpp"

namespace assay::host {

// The same case in another build.
struct Comparison {
  std::optional<Status> status;  // None if that build lacks the variant.
  std::int64_t library = -1;     // Counted on from our own.
  double median_s = not_a_number;
  std::vector<double> times_s;       // One for each of our samples, or none.
  std::vector<std::int64_t> rounds;  // Likewise: the pair of workers that took it, from 0.
  Summary ratio;                     // Of our time to theirs.
  Verdict verdict = Verdict::unpaired;
};

struct Record {
  Case requested;
  Outcome outcome;
  std::optional<Comparison> against = std::nullopt;
  std::string key = {};
  std::string input_files = {};  // A manifest of their checksums.
  Manifest expected = {};        // What was in those before it ran.
  NamedValues added = {};        // Columns that its source gives it.
};

// The columns of its row that follow from the outcome alone.
Table tabulate_outcome(const PluginInfo& plugin, const Outcome& outcome);

// Takes its saved arrays. Library n ran on machines[n]. The relative columns are NaN.
JournalEntry tabulate(const Experiment& experiment, const Integers& machines, Record& record);

// The same columns, without rows.
JournalEntry tabulate_nothing(const Experiment& experiment, bool is_compared);

// /machines: this machine and this runner, in a row for each of the libraries. Its bandwidths and
// peaks are NaN until they are measured.
Table describe_machine(const std::vector<LibraryInfo>& libraries, const Names& checksums,
                       const Names& builds, const GpuInfo& gpu, int ordinal = 0);

}  // namespace assay::host

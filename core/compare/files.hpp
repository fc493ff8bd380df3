// Compares two result files, case by case.
#pragma once

#include "compare/case_times.hpp"
#include "compare/matching.hpp"
#include "compare/verdict.hpp"
#include "store/origins.hpp"

namespace assay::host {

struct ComparedFile {
  // Throws UsageError.
  explicit ComparedFile(const std::string& path);
  ComparedFile(const ComparedFile&) = delete;
  ComparedFile& operator=(const ComparedFile&) = delete;

  bool is_ok(std::optional<std::size_t> row) const { return row && (*statuses)[*row] == "ok"; }

  std::string path;
  Results results;  // Only the columns that a comparison needs.
  std::vector<CaseTimes> times = times_of_cases(results);
  Origins origins{results};
  const Texts* statuses = &results.cases.get<Texts>("status");
};

struct ComparedCase : Match {
  TimeRatio ratio;  // New over old.
  Verdict verdict = Verdict::unpaired;
  Names changed_inputs;
};

struct FileComparison {
  FileComparison(const std::string& old_path, const std::string& new_path, double threshold);

  bool has(Verdict verdict) const {
    return std::ranges::count(cases, verdict, &ComparedCase::verdict) > 0;
  }
  bool has_compared_any() const {
    return std::ranges::any_of(cases, [](auto& one) { return one.verdict < Verdict::unpaired; });
  }

  ComparedFile before;
  ComparedFile after;
  double threshold;
  std::vector<ComparedCase> cases;
};

}  // namespace assay::host

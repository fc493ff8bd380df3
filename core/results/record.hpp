// A finished case.
#pragma once

#include "common/case.hpp"
#include "common/verdict.hpp"

#include <optional>

namespace assay::host {

// The same case in another build.
struct Comparison {
  std::optional<Status> status;  // None if that build lacks the variant.
  std::int64_t machine = -1;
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
  // NOLINTNEXTLINE(readability-redundant-member-init): it lets callers leave this out unwarned.
  std::string input_files = {};  // A manifest of their checksums.
};

}  // namespace assay::host

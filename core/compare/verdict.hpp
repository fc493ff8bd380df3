// What the ratio of a new time to an old one says.
#pragma once

#include "common/statistics.hpp"

#include <array>

namespace assay::host {

// `broken` was `ok` and no longer is; `unpaired` has no old time to compare with. The last two are
// for a case that only one of two files has.
enum class Verdict : std::uint8_t {
  slower,
  broken,
  faster,
  same,
  undecided,
  unpaired,
  only_old,
  only_new
};

inline constexpr std::array verdict_names{"slower",    "broken",   "faster",   "same",
                                          "undecided", "unpaired", "only old", "only new"};

inline const char* verdict_name(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

// A change must be both past the threshold and significant. NaN gives `undecided`.
inline Verdict judge(const Summary& ratio, double threshold) {
  const double limit = 1 + threshold;
  if (ratio.median > limit && ratio.ci_low > 1) return Verdict::slower;
  if (ratio.median < 1 / limit && ratio.ci_high < 1) return Verdict::faster;
  return ratio.ci_low >= 1 / limit && ratio.ci_high <= limit ? Verdict::same : Verdict::undecided;
}

// Whether the whole interval is on one side of the threshold for a slowdown.
inline bool is_clear(const Summary& ratio, double threshold) {
  return ratio.ci_low > 1 + threshold || ratio.ci_high <= 1 + threshold;
}

}  // namespace assay::host

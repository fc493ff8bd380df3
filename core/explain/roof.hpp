#pragma once

#include "common/precisions.hpp"
#include "common/units.hpp"
#include "protocol/probes.hpp"

#include <cmath>

namespace assay::host {

// Whatever is in use for this share of the time bounds a case.
inline constexpr double bounding_share = 0.6;

// Something that a case may run into, and how close it comes.
struct Roof {
  double share = not_a_number;
  std::string bound;
  std::string in_words;
  std::string closeness;  // The figures, as a clause.

  bool is_known() const { return !std::isnan(share); }
  bool is_reached() const { return share >= bounding_share; }
};

inline Roof nearer(const Roof& one, const Roof& other) {
  return !one.is_known() || other.share > one.share ? other : one;
}

inline Roof memory_roof(double bytes_per_s, double most_bytes_per_s) {
  const double share = bytes_per_s / most_bytes_per_s;
  return {share, "memory", "memory bandwidth",
          fmt::format("it moves {}, {} of the measured limit", format_rate(bytes_per_s, "B"),
                      format_share(share))};
}

// These two go by the work that the plugin declares.
inline Roof compute_roof(const Timed& timed) {
  const double rate = timed.values.real("run_operations_per_s") / timed.median_s;
  const double share = rate / timed.most_operations_per_s;
  const std::string precision = timed.values.text("run_precision");
  return {
      share, "arithmetic", precision + " arithmetic",
      fmt::format("it does {}, {} of the measured {} peak",
                  format_rate(rate, operation_unit(precision)), format_share(share), precision)};
}

inline bool may_be_cached(const Timed& timed) {
  return timed.values.real("bytes_per_s") <= timed.cache_bytes;
}

inline Roof declared_roof(const Timed& timed) {
  Roof memory =
      memory_roof(timed.values.real("bytes_per_s") / timed.median_s, timed.most_bytes_per_s);
  if (may_be_cached(timed) || memory.share > 1.1) {
    memory.bound = "cache";
    memory.in_words = "moving data that can stay in a cache";
    memory.closeness += " of memory";
  }
  return nearer(memory, compute_roof(timed));
}

// For a case that reaches no roof, and has no counters: the start of its sentence, and the rest.
inline std::pair<const char*, std::string> without_a_verdict(const Timed& timed) {
  const std::string precision = timed.values.text("run_precision");
  if ((timed.values.real("bytes_per_s") > 0 && std::isnan(timed.most_bytes_per_s)) ||
      (has_peak(precision) && std::isnan(timed.most_operations_per_s)))
    return {"Not known",
            "there are no counters, and a limit for its declared work has not been measured"};
  const Roof roof = declared_roof(timed);
  if (roof.is_known()) return {"Near no roof", roof.closeness + "; counters would tell why"};
  return {"Not known",
          "there are no counters, and the plugin declares no bytes or floating-point operations"};
}

}  // namespace assay::host

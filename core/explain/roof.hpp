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

inline Roof declared_roof(const Timed& timed) {
  Roof memory =
      memory_roof(timed.values.real("bytes_per_s") / timed.median_s, timed.most_bytes_per_s);
  if (memory.share > 1.1) {
    memory.bound = "cache";
    memory.in_words = "a cache";
    memory.closeness += " of memory";
  }
  return nearer(memory, compute_roof(timed));
}

}  // namespace assay::host

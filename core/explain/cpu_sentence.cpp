#include "explain/roof.hpp"
#include "explain/sentence.hpp"

namespace assay::host {

Explanation explain_cpu_case(const Timed& timed, const Findings& findings, int cores) {
  const Roof roof = declared_roof(timed);
  if (roof.is_reached())
    return {roof.bound, fmt::format("Bound by {}: {}.", roof.in_words, roof.closeness)};

  const NamedValue* counted = find_named(timed.values.all, "run_threads");
  const std::int64_t threads = counted != nullptr ? std::get<std::int64_t>(counted->value) : 0;
  const bool leaves_cores = threads > 0 && threads < cores;
  const std::string where = leaves_cores ? fmt::format(", on {} of {} cores", threads, cores) : "";
  const Roof compute = compute_roof(timed);
  if (leaves_cores && compute.share * cores / static_cast<double>(threads) >= bounding_share) {
    return {compute.bound, fmt::format("Bound by {}{}: {} of them all.", compute.in_words, where,
                                       compute.closeness)};
  }

  const double most_bytes_per_s = std::min(
      timed.most_bytes_per_s_of_a_core * static_cast<double>(threads), timed.most_bytes_per_s);
  const Roof own = memory_roof(timed.values.real("bytes_per_s") / timed.median_s, most_bytes_per_s);
  if (leaves_cores && own.is_reached() && !may_be_cached(timed))
    return {own.bound,
            fmt::format("Bound by {}{}: {} for so many.", own.in_words, where, own.closeness)};

  const auto said = [&](const char* bound, const char* lead, const std::string& evidence) {
    const std::string beside = roof.is_known() ? ", and " + roof.closeness : "";
    return Explanation{bound, fmt::format("{}{}: {}{}.", lead, where, evidence, beside)};
  };
  const NamedValues& values = findings.values;
  const double cycles = values.real("run_cycles");
  const double per_cycle = values.real("run_instructions") / cycles;
  if (!std::isfinite(per_cycle)) {
    const auto [start, rest] = without_a_verdict(timed);
    return {"unknown", fmt::format("{}{}: {}.", start, where, rest)};
  }
  // Rough costs in cycles, which hold within a factor of two on current cores.
  constexpr double branch_miss = 15;
  constexpr double cache_miss = 200;
  constexpr double line_bytes = 64;
  const double misses = values.real("run_cache_misses");
  const double wrong_turns = values.real("run_branch_misses");
  const std::string pace =
      fmt::format("it retires {} instructions a cycle", format_number(per_cycle));
  const Roof traffic = memory_roof(line_bytes * misses / timed.median_s, timed.most_bytes_per_s);
  if (traffic.is_reached())
    return {"memory",
            fmt::format("Bound by memory bandwidth: by its cache misses {}.", traffic.closeness)};
  if (per_cycle < 1 && cache_miss * misses > 0.5 * cycles &&
      cache_miss * misses > branch_miss * wrong_turns) {
    return said(
        "latency", "Bound by the latency of memory",
        fmt::format("{}, with a cache miss every {} cycles", pace, format_number(cycles / misses)));
  }
  if (branch_miss * wrong_turns > 0.3 * cycles) {
    return said("branches", "Bound by branches",
                fmt::format("{}, with a misprediction every {} cycles", pace,
                            format_number(cycles / wrong_turns)));
  }
  return per_cycle >= 2 ? said("instructions", "Bound by its number of instructions", pace)
                        : said("latency", "Bound by the latency of its instructions", pace);
}

}  // namespace assay::host

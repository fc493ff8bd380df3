#include "explain/gpu_counts.hpp"
#include "explain/roof.hpp"
#include "explain/sentence.hpp"

namespace assay::host {
namespace {

std::string counted(double number, const char* noun) {
  return fmt::format("{:.0f} {}{}", number, noun, number == 1 ? "" : "s");
}

Roof busiest_unit(const NamedValues& counters, double seconds) {
  const auto roof_of = [&](const GpuUnit& unit) -> Roof {
    const double share = counters.real(unit.column);
    return {share, unit.bound, unit.in_words,
            "it reaches " + format_share(share) + " of that limit"};
  };
  Roof busiest;
  for (const GpuUnit& unit : gpu_units) busiest = nearer(busiest, roof_of(unit));
  // What passes through memory passes through L2, and arithmetic has to be issued. So the cause
  // comes before its effect, if it is about as near.
  for (const GpuUnit& unit : gpu_units) {
    const Roof roof = roof_of(unit);
    const bool is_cause = (roof.bound == "memory" && busiest.bound == "cache") ||
                          (roof.bound == "arithmetic" && busiest.bound == "instructions");
    if (is_cause && roof.is_reached() && roof.share > 0.85 * busiest.share) busiest = roof;
  }
  if (busiest.bound == "memory") {
    const double bytes =
        counters.real("run_dram_read_bytes") + counters.real("run_dram_written_bytes");
    busiest.closeness = fmt::format("it moves {}, {} of the limit",
                                    format_rate(bytes / seconds, "B"), format_share(busiest.share));
  }
  return busiest;
}

// Without its first word or its full stop.
Explanation from_counters(const NamedValues& counters, const Roof& roof) {
  if (roof.is_reached())
    return {roof.bound, fmt::format("by {}: {}", roof.in_words, roof.closeness)};
  Names clauses;
  if (const std::string stall = counters.text("run_stall_1"); !stall.empty()) {
    clauses.push_back(fmt::format("warps spend {} of their time waiting for {}",
                                  format_share(counters.real("run_stall_1_share")),
                                  stall_in_words(stall)));
  }
  if (const double use = counters.real("run_sm_use"); use < bounding_share)
    clauses.push_back(fmt::format("the multiprocessors are {} in use", format_share(use)));
  else if (const double occupancy = counters.real("run_achieved_occupancy"); occupancy > 0)
    clauses.push_back("occupancy is " + format_share(occupancy));
  clauses.push_back(fmt::format("{}the nearest limit is {}, at {}", clauses.empty() ? "" : "and ",
                                roof.in_words, format_share(roof.share)));
  return {"latency", "by latency: " + join(clauses)};
}

// The launches of one kernel, or the copies of one kind.
struct Part {
  std::string name;
  double seconds = 0;
  const Activity* longest = nullptr;
};

// A kernel may be launched early, to wait for the one before it. So each gets only the time by
// which it outlasts those.
std::vector<Part> parts_of(const std::vector<Activity>& activities) {
  std::map<std::string, Part> named;
  double end_s = 0;
  for (const Activity& activity : activities) {
    const double own_s =
        std::fdim(activity.start_s + activity.time_s, std::max(end_s, activity.start_s));
    end_s = std::max(end_s, activity.start_s + activity.time_s);
    Part& part = named[activity.name + activity.signature];
    part.name = activity.name;
    part.seconds += own_s;
    if (part.longest == nullptr || activity.time_s > part.longest->time_s) part.longest = &activity;
  }
  std::vector<Part> parts;
  for (const auto& entry : named) parts.push_back(entry.second);
  std::ranges::stable_sort(parts, std::greater(), &Part::seconds);
  return parts;
}

// If the time goes to something other than the insides of kernels.
std::optional<Explanation> from_timeline(const Timed& timed, const Findings& findings) {
  const double busy_s = findings.values.real("run_busy_s");
  if (std::isnan(busy_s)) return {};
  if (findings.activities.empty())
    return {{"host", "Bound by the host: it puts no work on the GPU."}};
  double bus_s = 0;
  double bus_bytes = 0;
  for (const Activity& activity : findings.activities) {
    if (activity.kind != "upload" && activity.kind != "download") continue;
    bus_s += activity.time_s;
    bus_bytes += static_cast<double>(activity.bytes);
  }
  constexpr double brief_s = 3e-6;  // An empty kernel takes a third of this.
  const auto count = static_cast<double>(findings.activities.size());
  const bool is_brief = busy_s / count < brief_s;
  if (bus_s > 0.5 * timed.median_s && !is_brief) {
    return {{"transfers",
             fmt::format("Bound by copies between host and GPU: they take {} of the time, at {}.",
                         format_share(std::min(bus_s / timed.median_s, 1.0)),
                         format_rate(bus_bytes / bus_s, "B"))}};
  }
  const double idle = 1 - busy_s / timed.median_s;
  const char* noun = findings.values.real("run_launches") == count ? "kernel" : "operation";
  const double each_s = timed.median_s / count;
  constexpr double slowest_launch_s = 15e-6;
  if (is_brief && each_s < slowest_launch_s) {
    return {{"launches",
             fmt::format(
                 "Bound by launching: its {} last{} only {}{}, and the GPU is idle {} of the time.",
                 counted(count, noun), count > 1 ? "" : "s", format_time(busy_s / count),
                 count > 1 ? " each" : "", format_share(std::max(idle, 0.0)))}};
  }
  if (idle < 0.5) return {};
  return {
      {"host",
       fmt::format("Bound by the host: the GPU is idle {} of the time, and needs {} for its {}.",
                   format_share(idle), format_time(busy_s), counted(count, noun))}};
}

}  // namespace

Explanation explain_gpu_case(const Timed& timed, const Findings& findings) {
  Roof roof = busiest_unit(findings.values, timed.median_s);
  const bool has_counters = roof.is_known();
  const Roof compute = compute_roof(timed);
  if (!has_counters)
    roof = declared_roof(timed);
  else if (roof.bound == "arithmetic" && compute.share > 0.5 * roof.share && compute.share < 1.05)
    roof.closeness = compute.closeness;
  if (!roof.is_reached())
    if (const auto said = from_timeline(timed, findings)) return *said;

  // Kernels with different bounds average out to none.
  const std::vector<Part> parts = parts_of(findings.activities);
  double all_s = 0;
  for (const Part& part : parts) all_s += part.seconds;
  constexpr double clearly_bound = 0.8;
  const bool is_mixed =
      !parts.empty() && parts[0].seconds < 0.9 * all_s && !(roof.share >= clearly_bound);
  if (is_mixed && !parts[0].longest->counters.all.empty()) {
    const Activity& kernel = *parts[0].longest;
    const auto [bound, words] =
        from_counters(kernel.counters, busiest_unit(kernel.counters, kernel.time_s));
    return {bound,
            fmt::format("The longest kernel, {}, takes {} of the GPU's time and is bound {}.",
                        kernel.name, format_share(parts[0].seconds / all_s), words)};
  }
  if (has_counters || roof.is_reached()) {
    const auto [bound, words] = from_counters(findings.values, roof);
    if (!is_mixed || roof.is_reached()) return {bound, "Bound " + words + "."};
    return {bound, fmt::format("Taken as a whole, of which {} is {}, it is bound {}.",
                               parts[0].name, format_share(parts[0].seconds / all_s), words)};
  }
  const auto [start, rest] = without_a_verdict(timed);
  return {"unknown", fmt::format("{}: {}.", start, rest)};
}

}  // namespace assay::host

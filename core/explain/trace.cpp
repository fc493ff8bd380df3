#include "explain/trace.hpp"

#include <boost/core/demangle.hpp>

#include <map>

namespace assay::host {
namespace {

void keep_between_markers(std::vector<Traced>& trace) {
  std::vector<std::uint32_t> markers;
  for (const Traced& one : trace)
    if (one.activity.signature == marker_kernel) markers.push_back(one.call);
  if (markers.size() < 2) throw Unavailable("CUPTI traced nothing; is another profiler attached?");
  std::ranges::sort(markers, std::greater());
  std::erase_if(trace, [&](const Traced& one) {
    return one.call <= markers[1] || one.call >= markers[0] || one.start_ns == 0;
  });
}

void name_activities(std::vector<Traced>& trace) {
  constexpr std::size_t longest = 500;
  std::map<std::string, std::pair<std::string, std::string>> known;
  for (Traced& one : trace) {
    Activity& activity = one.activity;
    const auto [entry, is_new] = known.try_emplace(activity.signature);
    if (is_new) {
      const std::string& mangled = activity.signature;  // A plain `f` would become `float`.
      const std::string whole =
          mangled.starts_with("_Z") ? boost::core::demangle(mangled.c_str()) : mangled;
      entry->second = {short_name(whole).substr(0, longest), whole.substr(0, longest)};
    }
    std::tie(activity.name, activity.signature) = entry->second;
    if (!activity.is_kernel()) activity.name = activity.kind;
  }
}

}  // namespace

std::string short_name(const std::string& signature) {
  // All of CUTLASS's kernels have one name, and differ in its argument.
  if (signature.starts_with("void cutlass::Kernel") && contains(signature, '<')) {
    const std::size_t start = signature.find('<') + 1;
    return short_name(signature.substr(start, signature.find_first_of("<>", start) - start));
  }
  std::string outer;
  int depth = 0;
  for (const char letter : signature) {
    if (letter == '<' || letter == '(') depth += 1;
    if (depth == 0) outer += letter;
    if (letter == '>' || letter == ')') depth = std::max(depth - 1, 0);
  }
  outer = trim(outer);
  const std::string name = outer.substr(outer.find_last_of(": ") + 1);
  return name.empty() ? signature : name;
}

std::vector<NamedValue> kernel_values() {
  return {{"run_launches", ""}, {"run_busy_s", "s"}, {"run_gaps_s", "s"}, {"run_occupancy", ""}};
}

void note_trace(std::vector<Traced> trace, Findings& findings) {
  keep_between_markers(trace);
  std::ranges::stable_sort(trace, {}, &Traced::start_ns);
  name_activities(trace);
  double launches = 0;
  double kernels_s = 0;
  double occupied_s = 0;
  double gaps_s = 0;
  double end_s = 0;
  const Traced* last_kernel = nullptr;
  findings.has_kernels_in_turn = true;
  findings.activities.clear();
  for (Traced& one : trace) {
    Activity& activity = one.activity;
    activity.start_s = 1e-9 * static_cast<double>(one.start_ns - trace[0].start_ns);
    activity.time_s = 1e-9 * static_cast<double>(one.end_ns - one.start_ns);
    activity.gap_s = std::fdim(activity.start_s, end_s);
    gaps_s += activity.gap_s;
    end_s = std::max(end_s, activity.start_s + activity.time_s);
    findings.activities.push_back(activity);
    if (!activity.is_kernel()) continue;
    launches += 1;
    kernels_s += activity.time_s;
    occupied_s += activity.time_s * activity.shape.occupancy;
    const bool follows =
        last_kernel == nullptr ||
        (last_kernel->call <= one.call &&
         (last_kernel->end_ns <= one.start_ns || last_kernel->activity.stream == activity.stream));
    findings.has_kernels_in_turn &= follows && !one.is_in_graph;
    last_kernel = &one;
  }
  findings.values.set("run_launches", launches);
  findings.values.set("run_busy_s", end_s - gaps_s);
  findings.values.set("run_gaps_s", gaps_s);
  findings.values.set("run_occupancy", occupied_s / kernels_s);
}

}  // namespace assay::host

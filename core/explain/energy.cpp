// A meter is too coarse for one run. So the runs are repeated, and what lies between them is then
// measured alone and taken off.
#include "explain/energy.hpp"

#include "common/statistics.hpp"

#include <assay/support/stopwatch.hpp>

#include <cmath>
#include <fstream>
#include <thread>

namespace assay::host {
namespace {

constexpr double settling_s = 0.3;  // For the clocks and the meter.
constexpr double window_s = 1.25;

struct Tick {
  double at_s;
  double joules;
};

// Waits for the meter to move, about ten times a second. Only then is its reading fresh.
void follow_meter(const std::stop_token& stop, const Meter& meter, const Stopwatch& clock,
                  std::vector<Tick>& ticks) {
  while (!stop.stop_requested()) {
    const double before = meter();
    double joules = before;
    while (joules == before && !stop.stop_requested()) joules = meter();
    if (joules > before && clock.seconds() > settling_s) ticks.push_back({clock.seconds(), joules});
    std::this_thread::sleep_for(std::chrono::milliseconds(80));
  }
}

struct Spell {
  double watts;
  double error;
  double period_s;
};

Spell keep_repeating(Subject& subject, const Meter& meter, bool with_run) {
  const Stopwatch clock;
  std::vector<Tick> ticks;
  std::jthread follower(follow_meter, std::cref(meter), std::cref(clock), std::ref(ticks));
  double from_s = 0;
  double until_s = 0;
  double count = 0;
  while (until_s < settling_s + window_s) {
    if (until_s < settling_s) std::tie(from_s, count) = std::pair(until_s, 0);
    subject.repeat(with_run);
    until_s = clock.seconds();
    count += 1;
  }
  follower = {};
  std::erase_if(ticks, [&](const Tick& tick) { return tick.at_s > until_s; });
  if (ticks.size() < 4) throw Unavailable("the meter moves too seldom");
  const auto watts_between = [](const Tick& first, const Tick& last) {
    return (last.joules - first.joules) / (last.at_s - first.at_s);
  };
  std::vector<double> watts;
  for (std::size_t index = 1; index < ticks.size(); ++index)
    watts.push_back(watts_between(ticks[index - 1], ticks[index]));
  constexpr double students_t = 2.2;
  return {watts_between(ticks.front(), ticks.back()),
          students_t * summarize(watts).stddev / std::sqrt(watts.size()),
          (until_s - from_s) / count};
}

double number_in(const fs::path& file) {
  double number = 0;
  return std::ifstream(file) >> number ? number : not_a_number;
}

}  // namespace

Meter cpu_meter(const fs::path& powercap) {
  struct Package {
    fs::path counter;
    double range;
    double latest;
  };
  std::vector<Package> packages;
  for (int number = 0;; ++number) {
    const fs::path folder = powercap / fmt::format("intel-rapl:{}", number);  // AMD's too.
    std::string name;
    if (!(std::ifstream(folder / "name") >> name)) break;
    if (!name.starts_with("package")) continue;
    const fs::path counter = folder / "energy_uj";
    packages.push_back({counter, number_in(folder / "max_energy_range_uj"), number_in(counter)});
    if (std::isnan(packages.back().latest))
      fail<Unavailable>("allow reading with `sudo chmod a+r {}/*/energy_uj`", powercap.string());
  }
  if (packages.empty()) throw Unavailable("it takes a CPU with RAPL, outside a virtual machine");
  return [packages, joules = 0.0]() mutable {
    for (Package& package : packages) {
      const double now = number_in(package.counter);
      if (std::isnan(now)) continue;
      joules += 1e-6 * (now - package.latest + (now < package.latest ? package.range : 0));
      package.latest = now;
    }
    return joules;
  };
}

Energy energy_of_a_run(Subject& subject, const Meter& meter) {
  const Spell whole = keep_repeating(subject, meter, true);
  std::vector<double> times_s;  // At once, while the clocks are still those of the spell.
  for (const Stopwatch watch; times_s.empty() || (times_s.size() < 25 && watch.seconds() < 0.03);)
    times_s.push_back(subject.time_again());
  const double run_s = std::min(whole.period_s, summarize(times_s).median);
  const double between_s = whole.period_s - run_s;
  const Spell between = between_s > 0.01 * run_s ? keep_repeating(subject, meter, false)
                                                 : Spell{whole.watts, whole.watts, 0};
  const double joules = whole.watts * whole.period_s - between.watts * between_s;
  return {joules, std::hypot(whole.error * whole.period_s, between.error * between_s),
          joules / run_s};
}

std::vector<NamedValue> energy_values() {
  return {{"run_energy_j", "J"}, {"run_energy_error_j", "J"}, {"run_power_w", "W"}};
}

void measure_energy(Subject& subject, const RunCase& request, Findings& findings) {
  if (subject.on_gpu() && std::isnan(subject.gpu_joules()))
    throw Unavailable("it takes libnvidia-ml.so.1, and a whole card that counts its energy");
  const Energy energy =
      energy_of_a_run(subject, subject.on_gpu() ? Meter([&] { return subject.gpu_joules(); })
                                                : cpu_meter("/sys/class/powercap"));
  if (!(energy.joules > energy.error))
    throw Unavailable("a run uses too little to tell from what lies between runs; make it longer");
  findings.values.set("run_energy_j", energy.joules);
  // It repeats no better than the time does.
  const double drift = std::fmax(request.timed.values.real("run_drift"), 0);
  findings.values.set("run_energy_error_j", std::hypot(energy.error, drift * energy.joules));
  findings.values.set("run_power_w", energy.watts);
}

}  // namespace assay::host

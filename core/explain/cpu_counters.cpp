// The CPU's counters, through perf events, for all threads of the worker and outside the kernel.
#include "common/statistics.hpp"
#include "common/system.hpp"
#include "explain/passes.hpp"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <list>
#include <map>
#include <span>

namespace assay::host {
namespace {

Names usual_events() {
  return {"cycles", "instructions", "cache-misses", "branch-misses"};
}

// One event. Threads and programs that these threads start are counted too.
class Counter {
 public:
  // Throws std::system_error.
  Counter(const PerfEvent& event, const std::vector<pid_t>& threads) {
    perf_event_attr wanted{};
    wanted.size = sizeof wanted;
    wanted.type = event.type;
    wanted.config = event.config;
    wanted.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    wanted.disabled = wanted.inherit = wanted.exclude_kernel = wanted.exclude_hv = 1;
    for (const pid_t thread : threads) {
      const long file = syscall(SYS_perf_event_open, &wanted, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
      if (file >= 0)
        files_.emplace_back(static_cast<int>(file));
      else if (errno != ESRCH)
        throw std::system_error(errno, std::generic_category());
    }
  }

  void send(unsigned long command) const {
    for (const Descriptor& file : files_) ioctl(file, command, 0);
  }

  // Since the last call. NaN if it never had a turn on the hardware.
  double take() {
    std::array<double, 3> sums{};
    for (const Descriptor& file : files_) {
      std::array<std::uint64_t, 3> read_now{};
      if (read(file, read_now.data(), sizeof read_now) < 0) return not_a_number;
      for (std::size_t index = 0; index < sums.size(); ++index)
        sums[index] += static_cast<double>(read_now[index]);
    }
    const auto [count, enabled, running] = std::exchange(before_, sums);
    return (sums[0] - count) * (sums[1] - enabled) / (sums[2] - running);
  }

 private:
  std::list<Descriptor> files_;
  std::array<double, 3> before_{};
};

std::string cure_for(int error) {
  if (error == EACCES || error == EPERM) {
    return "allow perf events with `sudo sysctl kernel.perf_event_paranoid=2`, or in a container "
           "with --cap-add PERFMON";
  }
  if (error == EMFILE) return "each thread takes an open file, so raise `ulimit -n`";
  return "this CPU offers none; in a virtual machine, turn on its PMU";
}

// Few enough that the hardware counts them all at once.
void count_together(Subject& subject, std::span<const std::string> events, int runs,
                    NamedValues& values, std::map<int, Names>& refused) {
  struct Counted {
    std::string name;
    Counter counter;
    std::vector<double> counts;
  };
  std::list<Counted> all;
  for (const std::string& name : events) try {
      all.push_back({name, Counter(perf_event_named(name), subject.threads()), {}});
    } catch (const std::system_error& error) {
      refused[error.code().value()].push_back(name);
    }
  const auto send = [&](unsigned long command) {
    for (const Counted& one : all) one.counter.send(command);
  };
  for (int run = 0; run < runs && !all.empty(); ++run) {
    subject.watch([&] { send(PERF_EVENT_IOC_ENABLE); }, [&] { send(PERF_EVENT_IOC_DISABLE); },
                  true);
    for (Counted& one : all)
      if (const double count = one.counter.take(); !std::isnan(count)) one.counts.push_back(count);
  }
  for (const Counted& one : all) values.set(counter_column(one.name), summarize(one.counts).median);
}

}  // namespace

std::vector<NamedValue> cpu_counter_values() {
  std::vector<NamedValue> values;
  for (const std::string& name : usual_events()) values.push_back({counter_column(name), ""});
  return values;
}

void count_on_cpu(Subject& subject, const RunCase& request, Findings& findings) {
  Names events = usual_events();
  for (const std::string& name : request.measure.counters) {
    if (is_gpu_counter(name) || contains(events, name)) continue;
    events.push_back(name);
    findings.values.all.push_back({counter_column(name), name.ends_with("-clock") ? "ns" : ""});
  }
  allow_many_files();
  std::map<int, Names> refused;
  constexpr std::size_t at_once = 4;
  for (std::size_t first = 0; first < events.size(); first += at_once) {
    count_together(subject,
                   std::span(events).subspan(first, std::min(at_once, events.size() - first)),
                   runs_to_watch(request.timed), findings.values, refused);
  }
  for (const auto& [error, names] : refused) {
    if (names == events) throw Unavailable(cure_for(error));
    findings.missing.push_back(fmt::format("no count of {}: {}", join(names), cure_for(error)));
  }
}

}  // namespace assay::host

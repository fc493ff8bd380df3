#include "worker/conditions/threads.hpp"

#include "common/system.hpp"

#include <assay/support/cores.hpp>
#include <assay/support/stopwatch.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <fstream>
#include <sstream>

namespace assay::host {
namespace {

struct Cores {
  Cores() { sched_getaffinity(0, sizeof allowed, &allowed); }

  cpu_set_t allowed{};
  int online = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  int count = allowed_cores();
  int within_quota = available_cores();
};

const Cores& first_cores() {
  static const Cores cores;
  return cores;
}

bool is_runnable(pid_t id) {
  return read_proc_stat(fmt::format("/proc/self/task/{}", id)).state == 'R';
}

int count_own_runnable() {
  return static_cast<int>(std::ranges::count_if(other_threads(), is_runnable));
}

int count_competitors_now() {
  static const Descriptor load(open("/proc/loadavg", O_RDONLY | O_CLOEXEC));
  const int ours_before = count_own_runnable();
  std::array<char, 80> text{};
  char* next = text.data();
  if (pread(load, next, text.size() - 1, 0) <= 0) return 0;
  for (int averages = 0; averages < 3; ++next) averages += *next == ' ' || *next == 0 ? 1 : 0;
  const auto runnable = static_cast<int>(std::strtol(next, nullptr, 10));
  if (runnable <= ours_before + 1) return 0;
  return std::max(0, runnable - 1 - std::max(ours_before, count_own_runnable()));
}

int open_schedstat(pid_t id) {
  return open(fmt::format("/proc/self/task/{}/schedstat", id).c_str(), O_RDONLY | O_CLOEXEC);
}

ThreadTimes read_times(pid_t id, int schedstat) {
  std::array<char, 80> text{};
  if (pread(schedstat, text.data(), text.size() - 1, 0) <= 0) return {};
  // The file's own figure for the time run is as old as the last tick. This is the clock that
  // pthread_getcpuclockid would give.
  timespec ran{};
  if (clock_gettime(static_cast<clockid_t>(~static_cast<unsigned>(id) << 3 | 6), &ran) != 0)
    return {};
  char* next = text.data();
  const auto number = [&] { return static_cast<double>(std::strtoull(next, &next, 10)); };
  number();
  const double waited_ns = number();
  return {id, static_cast<double>(ran.tv_sec) + 1e-9 * static_cast<double>(ran.tv_nsec),
          1e-9 * waited_ns, number()};
}

// For each core that we may run on, in ticks.
std::vector<long> read_idle_times() {
  std::vector<long> idle;
  std::ifstream lines("/proc/stat");
  for (std::string line; std::getline(lines, line) && line.starts_with("cpu");) {
    if (line[3] == ' ') continue;  // The total.
    int core = 0;
    std::array<long, 5> ticks{};
    std::istringstream numbers(line.substr(3));
    numbers >> core;
    for (long& count : ticks) numbers >> count;
    if (core < CPU_SETSIZE && CPU_ISSET(core, &first_cores().allowed) != 0)
      idle.push_back(ticks[3] + ticks[4]);
  }
  return idle;
}

// Those of our cores that stay busy while we rest. The kernel counts in hundredths of a second, so
// this takes long, and the answer is kept for a while.
int count_taken_cores() {
  constexpr double rest_s = 0.06;
  static std::optional<Stopwatch> age;
  static int taken = 0;
  if (age && age->seconds() < 10 * rest_s) return taken;
  wait_for_other_threads();
  const std::vector<long> before = read_idle_times();
  std::this_thread::sleep_for(std::chrono::duration<double>(rest_s));
  const std::vector<long> after = read_idle_times();
  const auto half = static_cast<long>(rest_s / 2 * static_cast<double>(sysconf(_SC_CLK_TCK)));
  taken = -count_own_runnable();
  for (std::size_t core = 0; core < std::min(before.size(), after.size()); ++core)
    taken += after[core] - before[core] < half ? 1 : 0;
  age.emplace();
  return taken;
}

}  // namespace

void note_cores() {
  first_cores();
  if (!count_in_environment("OMP_NUM_THREADS"))
    setenv("OMP_NUM_THREADS", std::to_string(usable_cores()).c_str(), 1);
}

int cores_at_start() {
  return first_cores().count;
}

int cores_within_quota() {
  return first_cores().within_quota;
}

int machine_cores() {
  return first_cores().online;
}

void unbind_this_thread() {
  sched_setaffinity(0, sizeof(cpu_set_t), &first_cores().allowed);
}

pid_t this_thread_id() {
  return static_cast<pid_t>(syscall(SYS_gettid));
}

std::vector<pid_t> other_threads() {
  // The folder has two links, and one for each thread. Listing it takes ten times as long.
  if (struct stat folder{}; stat("/proc/self/task", &folder) == 0 && folder.st_nlink == 3)
    return {};
  const pid_t own = this_thread_id();
  std::vector<pid_t> ids;
  for (const fs::path& folder : fs::directory_iterator("/proc/self/task"))
    if (const pid_t id = std::stoi(folder.filename()); id != own) ids.push_back(id);
  return ids;
}

std::optional<ThreadTimes> read_thread(pid_t id) {
  const ThreadTimes times = read_times(id, Descriptor(open_schedstat(id)));
  return times.id == id ? std::optional(times) : std::nullopt;
}

ThreadTimes read_this_thread() {
  thread_local const pid_t id = this_thread_id();
  thread_local const Descriptor schedstat(open_schedstat(id));
  return read_times(id, schedstat);
}

void wait_for_other_threads() {
  constexpr double longest_spin_s = 0.05;  // GCC's OpenMP spins for up to 20 ms, OpenBLAS for 30.
  for (const Stopwatch watch; count_own_runnable() > 0 && watch.seconds() < longest_spin_s;)
    std::this_thread::sleep_for(std::chrono::microseconds(500));
}

// The runner, and the kernel's own threads, are often up for a moment.
int count_competitors() {
  int least = count_competitors_now();
  for (int look = 0; look < 4 && least > 0; ++look) {
    look == 0 ? std::this_thread::yield()
              : std::this_thread::sleep_for(std::chrono::microseconds(100));
    least = std::min(least, count_competitors_now());
  }
  return least;
}

bool is_short_of_cores(int threads) {
  const int spare = cores_at_start() - std::min(threads, cores_at_start());
  const int competitors = count_competitors();
  if (competitors <= spare) return false;
  const int cores_elsewhere = machine_cores() - cores_at_start();
  return competitors > spare + cores_elsewhere || count_taken_cores() > spare;
}

}  // namespace assay::host

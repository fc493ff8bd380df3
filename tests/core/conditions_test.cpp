#include "protocol/stopping_rule.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "worker/case/measure.hpp"
#include "worker/case/samples.hpp"
#include "worker/conditions/core_watch.hpp"
#include "worker/conditions/openmp.hpp"
#include "worker/load/plugin_table.hpp"

#include <assay/support/cores.hpp>

#include <unistd.h>

#include <cmath>
#include <ctime>

using namespace assay::host;

namespace {

Measurement measured(const Measure& measure, const std::vector<Sample>& taken) {
  Samples samples(measure);
  for (const Sample& sample : taken) samples.add(sample);
  Measurement measurement;
  measurement.values = measured_values();
  samples.describe(samples.choose(), {}, measurement);
  return measurement;
}

Sample sample_of(double seconds, Disturbance disturbance = {}, bool could_spin = true) {
  return {seconds, not_a_number, 0, {}, {}, disturbance, could_spin};
}

// The CPU time that a team's second thread uses up, waiting for the next region.
double spin_after_a_region_s() {
  std::array<double, 2> ran_s{};
  for (double& seconds : ran_s) {
#pragma omp parallel for num_threads(2) schedule(static)
    for (int thread = 0; thread < 2; ++thread) {
      timespec ran{};
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
      if (thread == 1)
        seconds = static_cast<double>(ran.tv_sec) + 1e-9 * static_cast<double>(ran.tv_nsec);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return ran_s[1] - ran_s[0];
}

}  // namespace

TEST_CASE("a CPU quota is the least of a control group's and its ancestors'", "[core]") {
  Sandbox box;
  CHECK(std::isinf(assay::cgroup_cpu_quota(box.path())));
  box.write("proc/self/cgroup", "0::/pod/job\n");
  box.write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  CHECK(std::isinf(assay::cgroup_cpu_quota(box.path())));
  box.write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  CHECK(assay::cgroup_cpu_quota(box.path()) == 2.5);

  box.write("proc/self/cgroup", "5:cpuset:/other\n3:cpu,cpuacct:/docker/1\n");
  box.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
  box.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK(std::isinf(assay::cgroup_cpu_quota(box.path())));
  box.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  CHECK(assay::cgroup_cpu_quota(box.path()) == 4);
}

TEST_CASE("a wait counts if it is a twentieth of the run, and no blip", "[core]") {
  const auto waited = [](double longest_s, double total_s) {
    CoreUse use;
    use.longest_wait_s = longest_s;
    use.total_wait_s = total_s;
    return use;
  };
  CHECK(was_held_up(waited(0.06, 0.06), 1, 1));
  CHECK(was_held_up(waited(0.01, 0.3), 1, 1));
  CHECK_FALSE(was_held_up(waited(0.04, 0.2), 1, 1));
  CHECK_FALSE(was_held_up(waited(40e-6, 40e-6), 1e-6, 1));
}

TEST_CASE("threads that end within a run are noticed", "[core]") {
  CoreWatch watch;
  watch.set_scope(CoreWatch::Scope::census);
  const auto is_noticed = [&] {  // Not while it is kept waiting nine tenths of the time.
    watch.begin();
    std::thread([] {
      for (const assay::Stopwatch spin; spin.seconds() < 0.02;) {
      }
    }).join();
    return watch.end().is_incomplete;
  };
  CHECK(eventually(is_noticed));
  watch.begin();
  CHECK_FALSE(watch.end().is_threaded());
}

TEST_CASE("OpenMP's team is told from other threads", "[core]") {
  const Names paths{bin_folder() / "fixtures/crowded.so"};
  load_plugin(paths);
  pid_t second = 0;
#pragma omp parallel for num_threads(2) schedule(static)
  for (int thread = 0; thread < 2; ++thread) {
    if (thread == 1) second = this_thread_id();
  }
  CHECK(is_openmp_team(find_openmp(paths), {second}));
  CHECK_FALSE(is_openmp_team(find_openmp(paths), {getppid()}));
}

TEST_CASE("OpenMP's threads spin only while the limit is off", "[core]") {
  if (assay::allowed_cores() < 2) return;  // They would never spin.
  const Names paths{bin_folder() / "fixtures/crowded.so"};
  load_plugin(paths);
  SpinLimit limit(find_openmp(paths));
  REQUIRE(limit.is_available());
  const auto spins = [] { return spin_after_a_region_s() > 500e-6; };
  limit.turn(true);
  CHECK(eventually([&] { return !spins(); }));
  limit.turn(false);
  CHECK(eventually(spins));
}

TEST_CASE("the samples that count are the clean ones, or else the least bound", "[core]") {
  const Measure measure{.min_samples = 2, .max_samples = 3};
  const Disturbance held = Disturbance::cores;
  Measurement found = measured(measure, {sample_of(1), sample_of(9, held), sample_of(2)});
  CHECK(found.times_s == std::vector{1.0, 2.0});
  CHECK(found.values.text("run_disturbed") == "1");
  CHECK_FALSE(found.is_upper_bound);

  found = measured(measure, {sample_of(1), sample_of(90, held), sample_of(3, held, false),
                             sample_of(80, held), sample_of(4, held, false)});
  CHECK(found.times_s == std::vector{3.0, 4.0});
  CHECK(found.is_upper_bound);
  CHECK(measured(measure, std::vector(9, sample_of(5, held))).times_s.size() == 3);
}

TEST_CASE("a look at the card condemns the latest samples", "[core]") {
  const Measure measure;
  Samples samples(measure);
  samples.add(sample_of(1));
  for (const Sample& sample : {sample_of(2), sample_of(3, Disturbance::cores), sample_of(4)})
    samples.add(sample);
  samples.mark_latest(3, Disturbance::sharing);
  CHECK(samples.clean_s() == std::vector{1.0});
  CHECK(samples.take_latest_disturbed() == 3);
  CHECK(samples.take_latest_disturbed() == 0);
}

TEST_CASE("disturbed samples are taken again for a limited time", "[core]") {
  const auto attempts = [](const Measure& measure, double each_s) {
    StoppingRule rule(measure);
    int count = 1;
    while (rule.reason_to_stop({}, count * each_s, count) == StopReason::none) ++count;
    return count;
  };
  CHECK(attempts({}, 1.0 / 128) == 256);         // The budget.
  CHECK(attempts({.budget_s = 0}, 1e-6) == 60);  // Ten times as many as are needed.
  CHECK(attempts({}, 10) == 7);                  // Long ones.
  CHECK(attempts({}, 50) == 6);                  // Near the timeout.
  CHECK(attempts({.max_samples = 6, .budget_s = 1e4}, 1) == 11);  // A budget that is not meant.
}

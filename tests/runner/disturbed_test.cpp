#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <assay/support/cores.hpp>

#include <cmath>
#include <csignal>
#include <thread>

using namespace assay::host;

namespace {

// The runner has one core, and shares it with a program that never rests.
Exit run_in_a_crowd(Sandbox& box, const std::string& arguments) {
  return box.shell(
      fmt::format("taskset -cp {} $$ >/dev/null; while :; do :; done & "
                  "runner --plugin-dir \"$FIXTURES\" {}; status=$?; kill $!; exit $status",
                  sched_getcpu(), arguments));
}

Exit sweep_in_a_crowd(Sandbox& box, const std::string& yaml) {
  box.write("study.yaml", yaml);
  return run_in_a_crowd(box, "study.yaml -o out.h5");
}

Table sweep_with(Sandbox& box, const std::string& variables, const std::string& yaml) {
  box.write("study.yaml", yaml + "\nmeasure: {max_samples: 1, disturbed: keep}");
  const Exit exit = box.shell("unset OMP_NUM_THREADS; " + variables +
                              " runner study.yaml -o out.h5 --force --plugin-dir \"$FIXTURES\"");
  REQUIRE(exit.status == 0);
  return box.results().cases;
}

}  // namespace

TEST_CASE("a disturbed sample is taken again, and counts for nothing", "[busy]") {
  Sandbox box;
  const std::string study =
      "plugin: crowded\nvariants: cpu.suspended\nparams: {hits: 4}\nmeasure: {max_samples: 6}";
  REQUIRE(box.sweep(study).status == 0);
  Table cases = box.results().cases;
  CHECK(cases.get<Integers>("samples") == Integers{6});
  CHECK(cases.get<Integers>("run_disturbed")[0] >= 4);
  CHECK_THAT(cases.get<Texts>("run_disturbed_by")[0], Says("suspension"));
  CHECK(cases.get<Integers>("run_upper_bound") == Integers{0});
  CHECK(cases.get<Reals>("was_hit") == Reals{0});
  CHECK(cases.get<Reals>("mean_s")[0] < 0.003);

  box.sweep(study, "--set measure.disturbed=keep");
  cases = box.results().cases;
  CHECK(cases.get<Reals>("median_s")[0] >= 0.02);
  CHECK(cases.get<Reals>("was_hit")[0] == Approx(4.0 / 6));
  CHECK(cases.get<Integers>("run_upper_bound") == Integers{0});
}

TEST_CASE("a case that always waits for its core has only an upper bound", "[busy]") {
  Sandbox box;
  const Exit exit = sweep_in_a_crowd(box,
                                     "plugin: crowded\nvariants: [cpu.alone, cpu.suspended]\n"
                                     "baseline: cpu.alone\nparams: {work_ms: 30}\n"
                                     "measure: {budget: 1ms}");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("≤ ") && Says("disturbed by waiting for a core") &&
                           Says("1 with only an upper bound"));
  const auto [attributes, cases, samples, machines, kernels] = box.results();
  CHECK(cases.get<Integers>("run_upper_bound") == Integers{1, 0});
  CHECK(cases.get<Texts>("stopped_by")[0] == "disturbed");
  CHECK(cases.get<Integers>("samples")[0] >= 6);
  CHECK(cases.get<Reals>("run_load")[0] > 0);
  CHECK(std::isnan(cases.get<Reals>("ci_low_s")[0]));
  CHECK(std::isnan(cases.get<Reals>("run_bandwidth_share")[0]));
  for (const double speedup : cases.get<Reals>("speedup")) CHECK(std::isnan(speedup));
  // With a small cache, a pass over memory can fit between two of the other program's turns.
  const bool has_limit = machines.get<Reals>("memory_bytes_per_s")[0] > 0;
  CHECK((has_limit || machines.get<Reals>("least_memory_bytes_per_s")[0] > 0));
  CHECK((cases.get<Reals>("run_bandwidth_share")[1] > 0) == has_limit);
  CHECK((exit.out.find("cores (≥ ") == std::string::npos) == has_limit);
}

TEST_CASE("a crowd on our own cores is noticed, also by threads that come and go", "[busy]") {
  Sandbox box;
  sweep_in_a_crowd(box,
                   "plugin: crowded\nvariants: [cpu.passing, cpu.team]\n"
                   "params: {work_ms: 30, threads: 2}\nmeasure: {max_samples: 2, budget: 1ms}");
  CHECK(box.results().cases.get<Integers>("run_upper_bound") == Integers{1, 1});
}

TEST_CASE("a tool says when its time is only a bound", "[busy]") {
  Sandbox box;
  CHECK_THAT(run_in_a_crowd(box, "crowded cpu.alone --work_ms 30").out,
             Says("at most, disturbed by waiting for a core"));
}

TEST_CASE("OpenMP's binding holds for its own team, and spares other threads", "[busy]") {
  Sandbox box;
  const Table cases =
      sweep_with(box, "OMP_PROC_BIND=true", "plugin: crowded\nvariants: [cpu.team, cpu.pool]");
  CHECK(cases.get<Reals>("allowed_cores") == Reals{1, 1.0 * assay::allowed_cores()});
}

TEST_CASE("two builds get no verdict from disturbed rounds", "[busy]") {
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: crowded\nvariants: cpu.suspended\nparams: {hits: 1000}\n"
      "measure: {min_samples: 1, budget: 1ms}",
      "--against \"$FIXTURES\"");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("1 undecided") && Says("too many rounds were disturbed"));
  CHECK(std::isnan(box.results().cases.get<Reals>("run_ratio")[0]));

  box.sweep(
      "plugin: crowded\nvariants: cpu.suspended\nparams: {hits: 2}\nmeasure: {max_samples: 6}",
      "--against \"$FIXTURES\" --threshold 100%");
  const Table pairs = box.results().samples;
  CHECK(pairs.rows() % 6 == 0);
  for (const char* name : {"time_s", "run_against_s"})
    CHECK(std::ranges::max(pairs.get<Reals>(name)) < 0.02);
}

TEST_CASE("every core means what OpenMP's variables say, and binding hides none", "[busy]") {
  const int all = assay::available_cores();
  const auto [variables, threads] = GENERATE_COPY(table<std::string, int>({
      {"", all},
      {"OMP_PROC_BIND=true", all},
      {"OMP_PLACES=cores", all},
      {"OMP_NUM_THREADS=3", 3},
      {"OMP_NUM_THREADS=3,2", 3},
      {"OMP_NUM_THREADS=", all},
      {"OMP_THREAD_LIMIT=1", 1},
      {"OMP_NUM_THREADS=5 OMP_THREAD_LIMIT=3", 3},
  }));
  CAPTURE(variables);
  Sandbox box;
  const Table cases = sweep_with(box, variables, "plugin: crowded\nvariants: cpu.team");
  CHECK(cases.get<Integers>("threads")[0] == threads);
  CHECK(cases.get<Integers>("run_threads")[0] == threads);
  CHECK(cases.get<Reals>("team")[0] == threads);
  CHECK(cases.get<Reals>("usable_cores")[0] == threads);
  CHECK(cases.get<Reals>("default_team")[0] >= threads);
  CHECK(box.results().machines.get<Integers>("cores")[0] == all);
}

TEST_CASE("the threads that ran are recorded, and not those that were asked for", "[busy]") {
  Sandbox box;
  const Table cases = sweep_with(box, "OMP_THREAD_LIMIT=3",
                                 "plugin: crowded\nvariants: [cpu.team, cpu.alone]\n"
                                 "params: {threads: 8, work_ms: 1}");
  CHECK(cases.get<Integers>("threads") == Integers{3, 3});
  CHECK(cases.get<Integers>("run_threads") == Integers{3, 1});
  CHECK_THAT(cases.get<Texts>("message")[0], Says("allows 3 of the 8 threads"));
}

TEST_CASE("the caller counts as a thread unless it only waits, however late the others are",
          "[busy]") {
  const auto [variant, work_ms, threads] = GENERATE(table<std::string, int, int>({
      {"lopsided", 0, 2},
      {"lopsided", 100, 2},
      {"pool_and_caller", 2, 2},
      {"pool", 100, 1},
  }));
  CAPTURE(variant, work_ms);
  Sandbox box;
  const Table cases = sweep_with(
      box, "OMP_WAIT_POLICY=passive",
      fmt::format("plugin: crowded\nvariants: cpu.{}\nparams: {{work_ms: {}}}", variant, work_ms));
  CHECK(cases.get<Integers>("run_threads")[0] == threads);
}

TEST_CASE("time spent suspended does not count towards the timeout", "[busy]") {
  Sandbox box;
  const pid_t job = box.start_sweep(
      "plugin: echo\nvariants: cpu\nsweep: {sleep_ms: [0, 100]}\n"
      "measure: {max_samples: 6, timeout: 4s}");
  REQUIRE(eventually([&] { return box.read("stderr").find("[1/2]") != std::string::npos; }));
  kill(-job, SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(4200));
  kill(-job, SIGCONT);
  CHECK(box.wait().status == 0);
  CHECK(box.results().cases.get<Reals>("mean_s")[1] < 0.5);
}

TEST_CASE("the programs that a case started end with it", "[busy]") {
  const auto [variant, timeout, signal, status] =
      GENERATE(table<std::string, std::string, int, std::string>({
          {"hangs", "2s", 0, "timeout"},
          {"crashes", "1min", 0, "crashed"},
          {"throws", "1min", 0, "error"},
          {"hangs", "1min", SIGINT, ""},
          {"hangs", "1min", SIGKILL, ""},
      }));
  CAPTURE(variant, signal);
  Sandbox box;
  const pid_t runner = box.start_sweep(fmt::format(
      "plugin: crowded\nvariants: cpu.starts_and_{}\nmeasure: {{timeout: {}}}", variant, timeout));
  REQUIRE(eventually([&] { return fs::exists(box.path("pid")); }));
  const pid_t program = std::stoi(box.read("pid"));
  if (signal != 0) kill(runner, signal);
  const Exit exit = box.wait();
  if (signal == 0) CHECK_THAT(exit.out, Says("1 " + status));
  const auto has_ended = [&] { return kill(program, 0) != 0; };
  CHECK((signal == SIGKILL ? eventually(has_ended) : has_ended()));
}

TEST_CASE("flags that are added to a target or a source are recorded", "[busy]") {
  Sandbox box;
  sweep_with(box, "", "plugin: crowded\nvariants: cpu.alone");
  CHECK_THAT(box.results().machines.get<Texts>("flags")[0],
             Says("-O1 -DQUOTED=\"a,b\"") && Says("(crowded.cpp: -Wp,-DA -fno-math-errno)") &&
                 Says("crowded_part: ") && Says("-O0 -fPIC"));
}

TEST_CASE("--require-gpu fails without a GPU, before anything runs", "[busy]") {
  Sandbox box;
  box.write("study.yaml", "plugin: my_plugin");
  const std::string command = GENERATE("study.yaml -o out.h5", "check my_plugin", "my_plugin");
  const Exit exit = box.shell("CUDA_VISIBLE_DEVICES= runner --plugin-dir \"$FIXTURES\" " + command +
                              " --require-gpu");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("--require-gpu: no GPU"));
  CHECK(exit.out.empty());
  CHECK_FALSE(fs::exists(box.path("out.h5")));
}

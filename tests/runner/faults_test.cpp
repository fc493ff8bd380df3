// A fault costs one case and never earns a time.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <assay/support/available_memory.hpp>

#include <cmath>
#include <csignal>
#include <fstream>

using namespace assay::host;

namespace {

// Waits for cpu.hangs to announce its process.
pid_t hanging_worker(const Sandbox& box) {
  const std::string announcement = "hanging in ";
  REQUIRE(eventually([&] { return box.read("stderr").find(announcement) != std::string::npos; }));
  const std::string log = box.read("stderr");
  return std::stoi(log.substr(log.find(announcement) + announcement.size()));
}

bool has_died(pid_t process) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status);
  return status.empty() || status.find(") Z") != std::string::npos;
}

}  // namespace

TEST_CASE("a faulty case is recorded with its cause, and the sweep goes on", "[runner]") {
  const auto [variant, status, cause, exit_status] =
      GENERATE(table<std::string, std::string, std::string, int>({
          {"segfault", "crashed", "SIGSEGV (Segmentation fault) (during the first run)", 1},
          {"aborts", "crashed", "SIGABRT", 1},
          {"aborts_last", "crashed", "during clean-up", 1},
          {"exits", "crashed", "exited with status 0", 1},
          {"hangs", "timeout", "timeout of 2.00 s (during the first run)", 1},
          {"throws", "error", "broken  invariant", 1},
          {"throws_int", "error", "not a std::exception", 1},
          {"misnames", "error", "unknown parameter 'm'; did you mean 'n'?", 1},
          {"mistypes", "error", "another element type", 1},
          {"idle", "wrong", "y[0] is NaN", 1},
          {"nan", "wrong", "y[3] is NaN", 1},
          {"first_time", "wrong", "(during sample 1)", 1},
          {"wrong_later", "wrong", "y[99] is 201", 1},
          {"gives_up", "infeasible", "out of luck", 0},
          {"unsupported", "skipped", "not for this n", 0},
          {"too_large", "skipped", "1073741824 MiB of host memory wanted", 0},
      }));
  CAPTURE(variant);
  Sandbox box;
  const Exit exit = box.sweep(
      fmt::format("plugin: faulty\nvariants: [cpu.{}, cpu.good]\nbaseline: cpu.good\nsave: y\n"
                  "measure: {{timeout: {}}}",
                  variant, variant == "hangs" ? "2s" : "1min"));
  CHECK(exit.status == exit_status);
  CHECK_THAT(exit.out, Says(cause));

  const Results results = box.results();
  CHECK(results.attributes.number("complete") == 1);
  CHECK(results.cases.get<Texts>("status") == Texts{status, "ok"});
  CHECK_THAT(results.cases.get<Texts>("message")[0], Says(cause));
  CHECK(results.cases.get<Integers>("n")[0] == 100);
  CHECK(results.cases.get<Integers>("samples")[0] == 0);
  for (const Column& column : results.cases.columns) {
    if (!column.name.ends_with("_s") && column.name != "speedup") continue;
    CAPTURE(column.name);
    CHECK(std::isnan(std::get<Reals>(column.values)[0]));
  }
  CHECK_FALSE(contains(results.samples.get<Integers>("case"), 0));
}

#ifndef __SANITIZE_ADDRESS__  // It has its own allocator, and no room under a limit.
TEST_CASE("a case that is too large gives its sizes, under a limit too", "[runner]") {
  Sandbox box;
  box.write("s.yaml",
            "plugin: faulty\nvariants: [cpu.vast_vector, cpu.good]\nsweep: {n: [4, 2^30]}");
  CHECK(box.shell("ulimit -v 2000000; runner s.yaml -o out.h5 --plugin-dir \"$FIXTURES\"").status ==
        0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("status") == Texts{"skipped", "ok", "skipped", "skipped"});
  CHECK_THAT(cases.get<Texts>("message")[0], Says("1073741824 MiB of host memory wanted, 1"));
  CHECK_THAT(cases.get<Texts>("message")[3], Says("4096 MiB of host memory wanted, 1"));
}
#endif

TEST_CASE("a worker that the kernel kills for its memory is an error, with the sizes", "[resume]") {
  Sandbox box;
  box.write("vmstat", "oom_kill 4\n");
  const std::string with_counter =
      "unshare -rm sh -c 'mount --bind vmstat /proc/vmstat && exec \"$@\"' - ";
  if (box.shell(with_counter + "true").status != 0) {
    std::puts("SKIPPED: no namespace in which to stand in for the kernel's counter");
    return;
  }
  box.write("s.yaml", "plugin: faulty\nvariants: [cpu.hangs, cpu.good]");
  box.start(with_counter + "runner s.yaml -o out.h5 --plugin-dir \"$FIXTURES\"");
  const pid_t worker = hanging_worker(box);
  box.write("vmstat", "oom_kill 5\n");
  kill(worker, SIGKILL);
  CHECK_THAT(box.wait().out, Says("out of host memory: the kernel killed the worker at"));
  CHECK(box.results().cases.get<Texts>("status") == Texts{"error", "ok"});
}

TEST_CASE("a control group's limit is the least of its ancestors'", "[runner]") {
  const Sandbox root;
  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/memory.max", "5000\n");
  CHECK(assay::cgroup_memory_limit(root.path()) == 5000);
  root.write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
  CHECK(assay::cgroup_memory_limit(root.path()) == 700);
}

TEST_CASE("one worker serves until something goes wrong in it", "[runner]") {
  Sandbox box;
  box.sweep("plugin: faulty\nvariants: [cpu.good, cpu.gives_up, cpu.throws, cpu.prints]");
  const Reals workers = box.results().cases.get<Reals>("worker");
  CHECK(workers[1] == workers[0]);
  CHECK(workers[2] == workers[0]);
  CHECK(workers[3] != workers[0]);
}

TEST_CASE("a sweep in which everything was skipped has failed", "[runner]") {
  CHECK(Sandbox().sweep("plugin: faulty\nvariants: cpu.unsupported").status == 1);
}

TEST_CASE("an interrupt keeps the finished cases", "[runner]") {
  Sandbox box;
  const pid_t runner = box.start_sweep("plugin: faulty\nvariants: [cpu.good, cpu.hangs, cpu.idle]");
  const pid_t worker = hanging_worker(box);
  kill(-runner, GENERATE(SIGINT, SIGTERM));  // To the whole group, as a terminal does.
  const Exit exit = box.wait();
  CHECK(exit.status == 130);
  CHECK_THAT(exit.out, Says("incomplete: 1 of 3 cases") && Says("out.h5"));
  CHECK(has_died(worker));
  CHECK(box.results().cases.get<Texts>("status") == Texts{"ok"});
  CHECK(box.results().attributes.number("complete") == 0);
}

TEST_CASE("a killed runner takes its worker with it, and leaves a file that opens", "[runner]") {
  Sandbox box;
  const pid_t runner = box.start_sweep("plugin: faulty\nvariants: [cpu.good, cpu.hangs]");
  const pid_t worker = hanging_worker(box);
  // Also while a long case runs, what came before it reaches the file.
  CHECK(eventually([&] { return box.results().cases.rows() == 1; }));
  kill(runner, SIGKILL);
  CHECK(box.wait().status == 128 + SIGKILL);
  CHECK(eventually([&] { return has_died(worker); }));
  CHECK(box.results().cases.get<Texts>("status") == Texts{"ok"});
}

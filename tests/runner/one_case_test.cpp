#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <csignal>

#include <cmath>

using namespace assay::host;

TEST_CASE("--case runs one case under its own number, and --in-process does so without a worker",
          "[runner]") {
  Sandbox box;
  const std::string study =
      "plugin: faulty\nvariants: cpu.good\nsweep: {n: [4, 5, 6]}\nmeasure: {budget: 1ms}";
  const bool in_process = GENERATE(false, true);
  const pid_t runner = box.start_sweep(study, in_process ? "--case 1 --in-process" : "--case 1");
  REQUIRE(box.wait().status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Integers>("case") == Integers{1});
  CHECK(cases.get<Integers>("n") == Integers{5});
  CHECK((cases.get<Reals>("worker")[0] == runner) == in_process);
  CHECK_THAT(box.sweep(study, "--case 3").err, Says("no case 3; they are 0 to 2"));
  CHECK_THAT(box.sweep(study, "--in-process").err, Says("choose from 0 to 2 with --case"));
}

TEST_CASE("the command in a failed case's message repeats that case", "[runner]") {
  Sandbox box;
  const Exit exit =
      box.sweep("plugin: faulty\nsweep: {n: [9, 10]}\nquick: {measure: {budget: 1ms}}",
                "--quick --variant cpu.aborts --variant cpu.misses_odd --set 'n=[6, 7]'");
  CHECK_THAT(exit.out,
             Says("cases 0, 2: crashed") && Says("--case 0 --in-process") && !Says("--case 2"));
  const Texts messages = box.results().cases.get<Texts>("message");
  const auto repeat = [&](int number) {
    return box.shell(messages[number].substr(messages[number].find("runner ")));
  };
  CHECK(messages[1].empty());
  CHECK(repeat(2).status == 128 + SIGABRT);
  const Exit again = repeat(3);
  CHECK(again.status == 1);
  CHECK_THAT(again.out, Says("y[6] is 0") && !Says("to debug"));
  CHECK_FALSE(fs::exists(box.path("results")));

  const std::string said = box.shell("runner faulty cpu.aborts --plugin-dir \"$FIXTURES\"").err;
  CHECK(box.shell(said.substr(said.find("runner tool"))).status == 128 + SIGABRT);
}

TEST_CASE("a profiler sees the stages, steps and phases as nested ranges", "[runner]") {
  if (!fs::exists(bin_folder() / "fixtures/nvidia/libnvtx_log.so")) return;  // Built without NVTX.
  Sandbox box;
  box.write("study.yaml", "plugin: echo\nmeasure: {max_samples: 1}");
  const Exit exit = box.shell(
      "NVTX_INJECTION64_PATH=\"$FIXTURES\"/nvidia/libnvtx_log.so "
      "runner study.yaml --plugin-dir \"$FIXTURES\" --case 0 --in-process");
  CHECK_THAT(
      exit.err,
      Says("setup{}the first run{reset{}run{fill{}sleep{}}}the check of the first run{verify{}}"
           "sampling{reset{}run{"));
}

TEST_CASE("bandwidth is measured once a case declares bytes", "[runner]") {
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: my_plugin\nvariants: cpu\nsweep: {n: [1000, 2000]}\nmeasure: {budget: 1ms}");
  const Results results = box.results();
  const double limit = results.machines.get<Reals>("memory_bytes_per_s")[0];
  const double best = std::fmax(limit, results.machines.get<Reals>("least_memory_bytes_per_s")[0]);
  CHECK(best > 1e7);
  CHECK(best < 1e14);
  const double share = results.cases.get<Reals>("run_bandwidth_share")[1];
  if (std::isnan(limit)) {  // Other tests were running.
    CHECK(std::isnan(share));
  } else {
    CHECK(share == Approx(results.cases.get<Reals>("bytes_per_s")[1] / limit));
    CHECK_THAT(exit.out, Says("of limit"));
  }
  CHECK_THAT(box.sweep("plugin: empty").out, !Says("of limit") && !Says("B/s"));
}

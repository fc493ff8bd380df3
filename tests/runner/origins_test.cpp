// No speed-up, winner or verdict rests on a bound, or spans inputs, builds or machines unsaid.
#include "compare/case_times.hpp"
#include "store/builder.hpp"
#include "support/catch.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

#include <cmath>

using namespace assay::host;

namespace {

// cpu.b takes half as long as the baseline, and ran on the second of two like machines.
Results two_variants() {
  Results results = made_up({{.median_s = 2}, {.variant = "cpu.b"}});
  results.attributes["baseline"] = "cpu.a";
  const Reals nothing(2, not_a_number);
  for (const char* name : {"speedup", "bytes_per_s", "run_bandwidth_share"})
    put_column(results.cases, {name, "host", "", nothing});
  put_column(results.cases, {"device", "host", "", Texts(2, "cpu")});
  put_column(results.cases, {"run_group", "host", "", Integers{0, 0}});
  put_column(results.cases, {"run_disturbed_by", "host", "", Texts(2, "suspension")});
  put_column(results.cases, {"machine", "host", "", Integers{0, 1}});
  results.machines = {{{"machine", "host", "", Integers{0, 1}},
                       {"hostname", "host", "", Texts(2, "node1")},
                       {"plugin_path", "host", "", Texts{"/a/demo.so", "/b/demo.so"}},
                       {"memory_bytes_per_s", "host", "", nothing},
                       {"gpu_bytes_per_s", "host", "", nothing}}};
  return results;
}

}  // namespace

TEST_CASE("times of unlike origin give no speed-up, and no clear winner", "[compare]") {
  const auto [table_name, column, lead,
              winner] = GENERATE(table<std::string, Column, std::string, std::string>({
      {"cases", {"run_input_files", "host", "", Texts{"a = 1", "a = 1\nb = 2"}}, "clear", "cpu.b"},
      {"cases", {"run_input_files", "host", "", Texts{"a = 1", "a = 2"}}, "different inputs", ""},
      {"cases", {"run_input_files", "host", "", Texts(2, "a = changing")}, "different inputs", ""},
      {"cases", {"run_upper_bound", "host", "", Integers{1, 0}}, "disturbed", ""},
      {"cases", {"run_upper_bound", "host", "", Integers{0, 1}}, "disturbed", ""},
      {"machines", {"build", "host", "", Texts{"1", "2"}}, "different builds", ""},
      {"machines", {"plugin_checksum", "host", "", Texts{"1", "2"}}, "different builds", ""},
      {"machines", {"gpu", "host", "", Texts{"A100", "H100"}}, "different machines", ""},
      {"machines", {"gpu", "host", "", Texts{"", "H100"}}, "clear", "cpu.b"},
      {"machines", {"default_threads", "host", "", Integers{2, 8}}, "different machines", ""},
      {"machines", {"hostname", "host", "", Texts{"1", "2"}}, "different hosts", "cpu.b"},
  }));
  CAPTURE(column.name, lead);
  Results results = two_variants();
  put_column(table_name == "cases" ? results.cases : results.machines, column);
  fill_relative_columns(results);
  CHECK(std::isnan(results.cases.get<Reals>("speedup")[1]) == (lead != "clear"));
  Sandbox box;
  box.store("out.h5", results);
  const std::string best = box.shell("runner show out.h5 --best variant --format csv").out;
  CHECK_THAT(best, Says('"' + lead + '"'));
  CHECK((best.find("cpu.b") != std::string::npos) == !winner.empty());
}

TEST_CASE("times that the clock cannot tell apart have no clear winner", "[compare]") {
  Results results = made_up({{.block = 1, .median_s = 32e-9, .variant = "cuda.a", .spread = 0},
                             {.block = 2, .median_s = 64e-9, .variant = "cuda.a", .spread = 0}});
  if (GENERATE(false, true))
    put_column(results.cases, {"run_resolution_s", "host", "s", Reals(2, 32e-9)});
  Sandbox box;
  box.store("out.h5", results);
  CHECK_THAT(box.shell("runner show out.h5 --best block").out, Says("1 within noise"));

  box.sweep("plugin: empty\nmeasure: {min_samples: 500, disturbed: keep}");
  const Table cases = box.results().cases;
  const double resolution_s = cases.get<Reals>("run_resolution_s")[0];
  CHECK(resolution_s > 0);
  CHECK(cases.get<Reals>("ci_high_s")[0] - cases.get<Reals>("ci_low_s")[0] >= 1.99 * resolution_s);
}

TEST_CASE("compare gives no verdict on a bound, or on other contents of a file", "[compare]") {
  Results before = two_variants();
  put_column(before.cases, {"run_input_files", "host", "", Texts{"a.csv = 1", "b.csv = 1"}});
  Results after = before;
  for (double& seconds : after.samples.get<Reals>("time_s")) seconds *= 10;
  CHECK_THAT(compare_files(before, after).out, Says("2 slower"));

  put_column(after.cases, {"run_input_files", "host", "", Texts{"a.csv = 2", "b.csv = 1"}});
  put_column(after.cases, {"run_upper_bound", "host", "", Integers{0, 1}});
  Exit exit = compare_files(before, after);
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("1 undecided, 1 unpaired") && Says("≤ 10.0 s"));
  CHECK_THAT(exit.err, Says("the contents of a.csv differ") && Says("only an upper bound"));

  // As the first release wrote it, and as its rows are once they have been resumed.
  put_column(before.cases, {"run_input_files", "host", "", Texts(2)});
  put_column(before.cases, {"run_drift", "host", "", Reals(2, not_a_number)});
  if (GENERATE(false, true)) drop_column(before.cases, "run_input_files");
  before.attributes["inputs"] = "a.csv = 1\nb.csv = 0\n";
  exit = compare_files(before, after);
  CHECK(exit.status == 1);
  CHECK_THAT(exit.out, Says("2 unpaired"));
}

TEST_CASE("compare allows for drift, and for cores that were slower in one run", "[compare]") {
  struct Run {
    double work;
    int slow_samples;        // Of 20, in which both the case and the yardstick take twice as long.
    bool is_steady = false;  // The case does not feel that.
  };
  const auto results_of = [](const Run& run) {
    Results results =
        made_up({{.median_s = run.work, .spread = run.is_steady ? 0 : 0.02, .samples = 20}});
    Reals yardsticks_s;
    for (double& seconds : results.samples.get<Reals>("time_s")) {
      const double slowness = std::ssize(yardsticks_s) < run.slow_samples ? 2 : 1;
      yardsticks_s.push_back(slowness * (yardsticks_s.size() % 2 == 0 ? 5e-6 : 5.2e-6));
      if (!run.is_steady) seconds *= slowness;
    }
    put_column(results.samples, {"run_yardstick_s", "host", "s", yardsticks_s});
    return results;
  };
  const auto [before, after, verdict] = GENERATE(table<Run, Run, std::string>({
      {{1, 0}, {1.08, 0}, "undecided"},
      {{1, 0}, {1.3, 0}, "slower"},
      {{1, 0}, {1, 20}, "undecided"},
      {{1, 20}, {1, 0}, "undecided"},
      {{1, 0}, {4, 20}, "slower"},
      {{1, 0}, {1, 14}, "undecided"},
      {{1, 0}, {1.3, 14}, "slower"},
      {{1, 14}, {1.3, 0}, "slower"},
      {{1, 0, true}, {1.3, 20, true}, "slower"},
  }));
  CAPTURE(before.slow_samples, after.work, after.slow_samples);
  CHECK_THAT(compare_files(results_of(before), results_of(after)).out, Says("1 " + verdict + ";"));
}

TEST_CASE("a GPU's time may drift as the host's does, as far as it waits for the host",
          "[compare]") {
  CHECK(estimate_drift(true, 1, 0, 1) == Approx(0.02).margin(1e-6));
  CHECK(estimate_drift(true, 2e-6, 0, 0) == Approx(0.07));
  CHECK(estimate_drift(true, 1, 1, 0) > estimate_drift(false, 1, 1, 0));
  CHECK(estimate_drift(false, 1, 1, 0.5) == Approx(0.5));
}

TEST_CASE("compare says which cases of merged files changed their machine", "[compare]") {
  Results before = two_variants();
  put_column(before.machines, {"hostname", "host", "", Texts{"node1", "node2"}});
  Results after = before;
  put_column(after.cases, {"machine", "host", "", Integers{1, 0}});
  put_column(after.machines, {"build", "host", "", Texts{"1", "2"}});
  CHECK_THAT(compare_files(before, after).err,
             Says("new case 0: the machine was node1") && Says("more than one build"));
}

TEST_CASE("cases that read two contents of a file are not set against each other", "[compare]") {
  Sandbox box;
  box.write("in.txt", "first");
  box.write("new", "second");
  box.write("study.yaml",
            "plugin: faulty\nvariants: [cpu.reads, cpu.meddles, cpu.reads_too]\n"
            "baseline: cpu.reads\nmeasure: {max_samples: 6, disturbed: keep}");
  box.shell("MOVE_TO=in.txt runner study.yaml -o out.h5 --plugin-dir \"$FIXTURES\"");
  const Reals speedups = box.results().cases.get<Reals>("speedup");
  CHECK(speedups.at(0) == 1);
  CHECK(speedups.at(1) > 0);
  CHECK(std::isnan(speedups.at(2)));
  CHECK_THAT(box.shell("runner show out.h5 --best variant").out, Says("1 different inputs"));
}

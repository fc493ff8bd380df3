#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <cmath>
#include <csignal>
#include <set>
#include <span>

using namespace assay;
using namespace assay::host;

namespace {

struct Tuning : Sandbox {
  Exit tune(const std::string& variant, const std::string& keys, const std::string& more = "",
            const std::string& flags = "--force") {
    write("study.yaml", fmt::format("plugin: {}\nvariants: [{}]\ntune: {{{}}}\n{}\nmeasure: "
                                    "{{max_samples: 3, disturbed: keep}}",
                                    plugin, variant, keys, more));
    return runner("study.yaml -o out.h5 " + flags);
  }
  Integers integers(const char* name) const { return results().cases.get<Integers>(name); }
  Texts texts(const char* name) const { return results().cases.get<Texts>(name); }
  Integers of_winners(const char* name) const {
    const Table cases = results().cases;
    Integers values;
    for (std::size_t row = 0; row < cases.rows(); ++row)
      if (cases.get<Integers>("run_best")[row] == 1)
        values.push_back(cases.get<Integers>(name)[row]);
    return values;
  }
  std::int64_t calls(const char* start) const {
    return std::ranges::count_if(split(read("calls"), '\n'),
                                 [&](const std::string& line) { return line.starts_with(start); });
  }

  std::string plugin = "tunable";
};

const std::string bowl_space =
    "minimize: cost, over: {a: {from: 1, to: 16, step: 1}, b: {from: 1, to: 8, step: 1}}";

}  // namespace

TEST_CASE("each problem has a search, a winner, and one run of the baseline", "[tuning]") {
  Tuning box;
  const Exit exit = box.tune(
      "cpu.bowl", "minimize: cost, over: {a: [6, 7, 13, 7, 8], b: [2, 3]}, where: a + b != n",
      "baseline: cpu.plain\nsweep: {n: [10, 50]}\nexclude: [{a: 6, b: 2}]\nsave: y");
  CHECK(exit.status == 0);
  const Results results = box.results();
  CHECK(results.attributes.number("complete") == 1);
  CHECK(results.cases.rows() == 1 + 3 + 1 + 5);
  CHECK(std::ranges::count(box.texts("variant"), "cpu.plain") == 2);
  CHECK(box.of_winners("n") == Integers{10, 50});
  CHECK(box.of_winners("b").at(1) == 3);
  CHECK(box.saved(box.of_winners("case").at(1), "y").size() == 50);
  for (std::size_t row = 0; row < results.cases.rows(); ++row) {
    CHECK(results.cases.get<Reals>("speedup")[row] > 0);
    CHECK(results.cases.get<Reals>("length")[row] == results.cases.get<Integers>("n")[row]);
  }
  CHECK_THAT(exit.out,
             Says("Winner for cpu.bowl with n=50, of 5 tried: a=7 b=3\n  cost 1, against 2") &&
                 Says("× over cpu.plain\n"));
  CHECK(exit.out.starts_with(box.runner("show out.h5").out));
}

TEST_CASE("a variant is searched only over what it uses", "[tuning]") {
  Tuning box;
  box.tune("cpu.rounds, cpu.bowl, cpu.plain", "over: {a: [1, 2], b: [1, 2]}, where: a + b > 2",
           "baseline: cpu.rounds");
  const Texts variants = box.texts("variant");
  CHECK(std::ranges::count(variants, "cpu.rounds") == 2);
  CHECK(std::ranges::count(variants, "cpu.bowl") == 3);
  CHECK(std::ranges::count(variants, "cpu.plain") == 1);
  CHECK(box.results().cases.get<Reals>("speedup").at(box.of_winners("case").at(0)) == 1);
  CHECK(box.of_winners("case").size() == 2);
}

TEST_CASE("what a search rules out or replaces does not touch the baseline", "[tuning]") {
  Tuning box;
  box.tune("cpu.rounds", "over: {a: [1, 2], b: [1, 2]}",
           "baseline: cpu.plain\nexclude: [{a: 1}, {b: 1}]");
  CHECK(box.texts("status") == Texts{"ok", "ok"});
  CHECK(box.of_winners("a") == Integers{2});

  box.plugin = "cuckoo";
  box.tune("cpu", "over: {slots: [4096, 8192]}", "baseline: cpu.serial\nparams: {keys: 1000}");
  CHECK(box.texts("status") == Texts(3, "ok"));
  CHECK_THAT(box.sweep("plugin: tunable", "--force --set tune.time=1s").err,
             Says("nothing is tuned"));
}

TEST_CASE("reading rules leaves the workers all their cores", "[tuning]") {
  Tuning box;
  const auto threads_with = [&](const std::string& rules) {
    box.write("study.yaml",
              "plugin: cuckoo\nvariants: cpu\nparams: {keys: 100}\nmeasure: {max_samples: 1, "
              "disturbed: keep}\ntune: {over: {ratio: [2]}, where: " +
                  rules + "}");
    REQUIRE(box.shell("OMP_PROC_BIND=true runner study.yaml -o out.h5 --force").status == 0);
    return box.integers("threads");
  };
  CHECK(threads_with("[ratio > 1]") == threads_with("[]"));
}

TEST_CASE("a metric can be maximized, in a space that could not be listed", "[tuning]") {
  Tuning box;
  const std::string range = "{from: 14, to: 1013, step: 1}";
  const Exit exit = box.tune(
      "cpu.bowl", fmt::format("over: {{a: {0}, b: {0}, c: {0}}}, maximize: cost", range), "",
      "--set tune.evaluations=14 --set tune.strategy=" +
          std::string(GENERATE("model", "random", "exhaustive")));
  CHECK(exit.status == 0);
  const Reals costs = box.results().cases.get<Reals>("cost");
  REQUIRE(costs.size() == 14);
  CHECK(costs.at(box.of_winners("case").at(0)) == std::ranges::max(costs));
}

TEST_CASE("a search ends when its time is up", "[tuning]") {
  Tuning box;
  CHECK(box.tune("cpu.sleeps", "over: {a: {from: 20, to: 99, step: 1}}, time: 100ms").status == 0);
  CHECK(box.integers("a").size() <= 3);
  CHECK(box.of_winners("a").size() == 1);
}

TEST_CASE("a candidate that fails costs one evaluation", "[tuning]") {
  Tuning box;
  const std::string flags = "--force --set measure.timeout=2s --set tune.strategy=exhaustive";
  const Exit exit = box.tune(
      "cpu.faulty", "minimize: cost, over: {a: [9, 7, 2, 3, 4, 5, 6, 1, 10]}, evaluations: 8", "",
      flags);
  CHECK(exit.status == 0);
  CHECK(box.texts("status") ==
        Texts{"ok", "wrong", "wrong", "crashed", "timeout", "error", "infeasible", "ok"});
  CHECK(box.of_winners("a") == Integers{1});
  const std::string message = box.texts("message").at(1);
  const Exit repeated = box.shell(message.substr(message.find("to debug: ") + 10));
  CHECK(repeated.status == 1);
  CHECK_THAT(repeated.out, Says("a=7") && Says("wrong"));

  const Exit none = box.tune("cpu.faulty", "over: {a: [2, 6]}, write: best.h");
  CHECK(none.status == 1);
  CHECK_THAT(none.err, Says("no configuration of cpu.faulty succeeded"));
  CHECK_FALSE(fs::exists(box.path("best.h")));
  CHECK_THAT(box.tune("cpu.sleeps", "over: {a: [1, 2]}, minimize: cost").err,
             Says("reported cost"));
  CHECK_THAT(box.tune("cpu.sleeps", "over: {a: [13]}").err, Says("the plugin's resolve"));
}

TEST_CASE("a problem without configurations leaves the others their winners", "[tuning]") {
  Tuning box;
  for (int time = 0; time < 2; ++time) {
    const Exit exit = box.tune("cpu.rounds", "over: {b: [1]}, where: a < n, write: [w.json, w.h]",
                               "sweep: {n: [1, 5]}", "--force --set tune.over.a=[1,2]");
    CHECK(exit.status == 0);
    CHECK_THAT(exit.err, Says("no configuration of cpu.rounds with n=1 is left"));
    CHECK_THAT(box.read("w.json"), Says("\"n\": 5"));
  }
}

TEST_CASE("a winner that has yet to meet later candidates is not announced", "[tuning]") {
  Tuning box;
  box.tune("cpu.bowl", "over: {a: [1, 2, 7]}, minimize: cost, strategy: exhaustive");
  Results results = box.results();
  results.cases.get<Integers>("run_best") = {0, 1, 0};
  results.cases.get<Integers>("run_playoff") = {2, 2, 0};
  box.store("out.h5", results);
  CHECK_THAT(box.runner("show out.h5").out,
             Says("Best so far for cpu.bowl, of 3 tried: a=7") && !Says("winner"));
  box.runner("study.yaml -o out.h5 --resume");
  CHECK(box.of_winners("a") == Integers{7});
}

TEST_CASE("without a GPU, its search ends at once", "[tuning]") {
  Tuning box;
  box.write("study.yaml",
            "plugin: tunable\nvariants: [cuda.idle, cpu.rounds]\ntune: {over: {a: [1, 2, "
            "3]}}\nmeasure: {max_samples: 2}");
  CHECK(box.shell("CUDA_VISIBLE_DEVICES= runner study.yaml -o out.h5 --plugin-dir $FIXTURES")
            .status == 0);
  CHECK(box.texts("status") == Texts{"skipped", "ok", "ok", "ok"});
}

TEST_CASE("a clearly slow candidate is dropped, with a proved time", "[tuning]") {
  Tuning box;
  box.tune("cpu.sleeps", "over: {a: [1, 60, 70]}, strategy: exhaustive");
  CHECK(box.texts("stopped_by").at(2) == "dropped");
  CHECK(box.integers("samples") == Integers{3, 3, 1});
  CHECK(box.integers("run_upper_bound") == Integers{0, 0, 0});
  CHECK(box.results().cases.get<Reals>("median_s").at(2) >= 0.07);
}

TEST_CASE("the play-off exposes what the shared draws let pass", "[tuning]") {
  Tuning box;
  box.tune("cpu.remembers", "over: {a: [1, 2, 3]}, strategy: exhaustive");
  CHECK(box.results().cases.get<Reals>("run_score").at(1) < 0.012);
  CHECK(box.results().cases.get<Reals>("median_s").at(1) >= 0.06);
  CHECK(box.of_winners("a") == Integers{1});

  const Exit exit =
      box.tune("cpu.faulty", "over: {a: [9, 8]}, minimize: cost, strategy: exhaustive");
  CHECK(exit.status == 0);
  CHECK(box.of_winners("a") == Integers{9});
  CHECK_THAT(box.texts("message").at(1), Says("in the play-off: "));
  box.tune("cpu.faulty", "over: {a: [9, 10, 8]}, minimize: cost, strategy: exhaustive");
  CHECK(box.runner("study.yaml -o out.h5 --retry-failed").status == 0);
  CHECK(box.texts("status") == Texts{"ok", "ok", "wrong"});
}

TEST_CASE("draws and references are shared, and every answer is still judged", "[tuning]") {
  const bool has_reference = GENERATE(true, false);
  const std::string variant = GENERATE("cpu.bowl", "cpu.rounds");
  const auto calls_with = [&](int candidates, const char* more = "") {
    Tuning box;
    if (!has_reference) box.plugin = bin_folder() / "fixtures/apart/tunable_verify.so";
    const std::string space = fmt::format("over: {{a: {{from: 1, to: {}, step: 1}}}}", candidates);
    box.tune(variant, space + ", minimize: length", more);
    CHECK(box.texts("status") == Texts(candidates, "ok"));
    CHECK(box.texts("run_inputs") == Texts(candidates, "new"));
    CHECK(box.texts("message") == Texts(candidates));
    return std::pair(box.calls("setup"), box.calls("judge"));
  };
  const auto few = calls_with(5);
  const auto many = calls_with(10);
  // Only verify can say whether other bits are right too.
  const int each = has_reference || variant == "cpu.bowl" ? 0 : 4;
  CHECK(many == std::pair(few.first + 5 * each, few.second + 5 * each));
  calls_with(5, "params: {unseeded: true}");
  if (!has_reference) calls_with(5, "params: {scribbles: true}");
}

TEST_CASE("a parameter of the workload can be tuned", "[tuning]") {
  Tuning box;
  box.tune("cpu.bowl", "over: {n: [3, 4], a: [1, 2]}, strategy: exhaustive, maximize: length");
  CHECK(box.results().cases.get<Reals>("length") == Reals{3, 3, 4, 4});
  CHECK(box.of_winners("n") == Integers{4});

  box.tune("cpu.rounds", "over: {n: [3, 100]}, strategy: exhaustive", "baseline: cpu.plain");
  const Reals speedups = box.results().cases.get<Reals>("speedup");
  CHECK(std::isnan(speedups.at(1)));  // The baseline has solved a larger problem.
  CHECK(speedups.at(2) > 0);
}

TEST_CASE("a resumed search goes on as it would have", "[tuning]") {
  Tuning whole;
  whole.tune("cpu.bowl", bowl_space + ", evaluations: 24", "baseline: cpu.plain");
  Tuning box;
  box.tune("cpu.bowl", bowl_space + ", evaluations: 3", "baseline: cpu.plain");
  box.tune("cpu.bowl", bowl_space + ", evaluations: 14", "baseline: cpu.plain", "--resume");
  box.tune("cpu.bowl", bowl_space + ", evaluations: 24", "baseline: cpu.plain", "--resume");
  CHECK(box.texts("run_choice") == whole.texts("run_choice"));
  CHECK(box.integers("run_best") == whole.integers("run_best"));
  CHECK(box.texts("message") == Texts(25));

  const auto before = box.calls("");
  CHECK(box.runner("study.yaml -o out.h5 --resume --set tune.write=best.json").status == 0);
  CHECK(box.calls("") == before);
  CHECK_THAT(box.read("best.json"), Says("\"cost\""));
  CHECK_THAT(box.runner("study.yaml -o out.h5 --resume --set 'b=[1,2]'").err,
             Says("tune.over.b was"));
  CHECK_THAT(box.runner("merge out.h5 -o copy.h5").out, Says("Winner"));
}

TEST_CASE("a search that is killed loses nothing, and several GPUs share one", "[tuning]") {
  Tuning box;
  const std::string study =
      "plugin: tunable\nvariants: cpu.sleeps\nmeasure: {max_samples: 2, disturbed: keep}\n"
      "tune: {over: {a: [1, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30]}}";
  const pid_t runner = box.start_sweep(study, "--device 0,0");
  REQUIRE(eventually([&] { return box.read("stderr").find("best so far") != std::string::npos; }));
  kill(runner, GENERATE(SIGINT, SIGKILL));
  box.wait();
  box.runner("merge out.h5 -o copy.h5");
  CHECK(box.results("copy.h5").attributes.number("complete") == 0);
  CHECK(box.runner("study.yaml -o out.h5 --resume --device 0,0,0").status == 0);
  const Integers tried = box.integers("a");
  CHECK(tried.size() == 12);
  CHECK(std::set(tried.begin(), tried.end()).size() == 12);
  CHECK(box.of_winners("a") == Integers{1});
}

TEST_CASE("a candidate that succeeds when it is retried can still win", "[tuning]") {
  Tuning box;
  const std::string keys = "over: {a: [1, 2, 200]}, maximize: median_s, strategy: exhaustive";
  box.tune("cpu.sleeps", keys, "", "--set measure.timeout=600ms");
  CHECK(box.texts("status").at(2) == "timeout");
  box.tune("cpu.sleeps", keys, "", "--retry-failed");
  CHECK(box.integers("run_best") == Integers{0, 0, 1});
}

TEST_CASE("the winners' header compiles, whatever their text", "[tuning]") {
  Tuning box;
  box.tune(
      "cpu.bowl",
      "minimize: cost, write: [made/best.h, best.json], over: {a: [7, 9], inline: [true], label: "
      "[\"é\\\"\\\\\\n*/ ?\?/\"]}",
      "sweep: {n: [5, 6]}");
  box.write("use.cpp", R"(#define ASSAY_WINNER 1
#include "made/best.h"
constexpr auto& second = tunable_tuned::winners[1];
static_assert(second.n == 6 && second.a == 7 && second.inline_ && A == 7 && INLINE);
static_assert(sizeof LABEL == 12 && second.label[2] == '"');)");
  const Exit compiled = box.shell("c++ -std=c++17 -Wall -Werror -fsyntax-only use.cpp");
  CHECK(compiled.err.empty());
  CHECK(compiled.status == 0);
  CHECK_THAT(box.read("best.json"), Says("\"n\": 6,\n    \"a\": 7,\n    \"inline\": true"));
}

TEST_CASE("mistakes in a search are reported before anything runs", "[tuning]") {
  Tuning box;
  const auto refuses = [&](const char* keys, const char* cause, const char* more = "",
                           const char* flags = "") {
    const Exit exit = box.tune("cpu.bowl", keys, more, flags);
    CAPTURE(keys);
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, Says(cause));
    CHECK_FALSE(fs::exists(box.path("out.h5")));
  };
  refuses("evaluations: 3", "needs 'over'");
  refuses("over: {seed: [1, 2]}", "only swept");
  refuses("over: {a: [1]}", "given twice", "sweep: {a: [1, 2]}");
  refuses("over: {a: [1]}", "is tuned", "cases: [{a: 1}]");
  refuses("over: {a: [1]}, where: a > 1", "study.yaml:3:31: no configuration");
  refuses("over: {a: [1]}, minimize: cots", "did you mean 'cost'");
  refuses("over: {a: [1]}, minimize: cost, maximize: cost", "not both");
  refuses("over: {a: [1]}, evaluations: 0", "must be 1 to");
  refuses("over: {a: [1]}, write: best.txt", "must end in");
  box.write("mine.h", "int precious;");
  refuses("over: {a: [1]}, write: mine.h", "is not a file of winners", "", "--force");
  refuses("over: {a: [1]}", "writes no 'image'", "params: {image: a.png}");
  refuses("over: {a: [1]}", "no effect on cpu.plain", "", "--variant cpu.plain");
  refuses("over: {a: [1]}", "shards", "", "--shard 0/2");
  refuses("over: {a: [1]}", "fix each tuned", "", "--case 0");
  refuses(
      "over: {a: {from: 1, to: 2000, step: 1}, b: {from: 1, to: 2000, step: 1}}, strategy: "
      "exhaustive",
      "give 'evaluations' or 'time'");
  CHECK_THAT(
      box.tune("cpu.bowl", bowl_space + ", where: a <= b", "baseline: cpu.plain", "--dry-run").out,
      Says(
          "cpu.bowl: a search (model) to minimize cost, in up to 36 evaluations\ncpu.plain: once"));
}

TEST_CASE("show gives the top rows, and the best of several parameters", "[tuning]") {
  Tuning box;
  box.sweep(
      "plugin: tunable\nvariants: cpu.sleeps\nsweep: {n: [5, 6], a: [40, 1], b: [1, 2]}\n"
      "measure: {max_samples: 1, disturbed: keep}");
  const auto column_of = [&](const std::string& flags, const char* name) {
    const Names lines = split(trim(box.runner("show out.h5 --format csv " + flags).out), '\n');
    const Names titles = split(replace_all(trim(lines.at(0)), "\"", ""), ',');
    // From the end, since a list with commas may come before it.
    const auto back = titles.end() - std::ranges::find(titles, name);
    Names cells;
    for (const std::string& line : std::span(lines).subspan(1))
      cells.push_back(*(split(trim(line), ',').end() - back));
    return cells;
  };
  CHECK(column_of("--top 5", "a") == Names{"1", "1", "1", "1", "40"});
  CHECK(column_of("--best a,b", "n") == Names{"5", "6"});
  CHECK(column_of("--best a --best b", "run_runner_up_a") == Names{"1", "1"});
  CHECK(column_of("--best a,b --top 3", "a") == Names{"1", "1", "40", "1", "1", "40"});
  CHECK_THAT(box.runner("show out.h5 --best a,b").out, Says("best a  best b"));
  CHECK_THAT(box.runner("show out.h5 --best a,bb").err, Says("unknown parameter 'bb'"));
}

#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <cmath>
#include <csignal>

using namespace assay::host;

namespace {

constexpr const char* four_cases = R"(plugin: faulty
variants: [cpu.good, cpu.needs_luck]
baseline: cpu.good
sweep: {n: [4, 5]}
measure: {max_samples: 2, disturbed: keep}
save: y
)";

}  // namespace

TEST_CASE("--resume starts a sweep, and leaves a finished one alone", "[resume]") {
  Sandbox box;
  box.write("in/s.yaml", "plugin: empty\nsweep: {index: [1, 2]}");
  CHECK(box.runner("in/s.yaml -o out.h5 --resume").status == 0);
  const std::string finished = box.read("out.h5");
  box.write("in/s.yaml",
            "# Reworded\nsweep: {index: {from: 1, to: 2, step: 1}}\nplugin: empty\n"
            "measure: {timeout: 1h}");
  const Exit again = box.runner("\"$PWD/in/s.yaml\" -o out.h5 --resume");
  CHECK(again.status == 0);
  CHECK_THAT(again.err, Says("0 of 2 cases are left"));
  CHECK(box.read("out.h5") == finished);
  CHECK(box.shell("ls -A").out == "in\nout.h5\nstderr\nstdout\n");
}

TEST_CASE("failed cases are repeated only on request, and keep their history", "[resume]") {
  Sandbox box;
  CHECK(box.sweep(four_cases).status == 1);
  const Reals before = box.results().cases.get<Reals>("median_s");
  const std::string lucky = "LUCKY=1 runner study.yaml -o out.h5 --plugin-dir \"$FIXTURES\" ";
  CHECK(box.shell(lucky + "--resume").status == 1);
  CHECK_THAT(box.shell(lucky + "--retry-failed --dry-run").out, Says("2 cases; nothing was run"));
  CHECK(box.shell(lucky + "--retry-failed").status == 0);

  const Results results = box.results();
  const auto& after = results.cases.get<Reals>("median_s");
  CHECK(results.cases.get<Texts>("status") == Texts(4, "ok"));
  CHECK(after[2] == before[2]);
  CHECK(results.cases.get<Reals>("speedup")[3] == before[2] / after[3]);
  CHECK(results.cases.get<Texts>("message")[1] == "an earlier attempt ended as wrong");
  CHECK(results.samples.get<Integers>("case") == Integers{0, 0, 1, 1, 2, 2, 3, 3});
  CHECK(results.machines.rows() == 1);
  for (const int number : {0, 1}) CHECK(box.saved(number, "y") == Reals{2, 4, 6, 8});
}

TEST_CASE("--resume refuses, saying what has changed", "[resume]") {
  Sandbox box;
  box.write("in.txt", "a");
  box.write("s.yaml",
            "plugin: echo\nvariants: cpu.first\nparams: {source: in.txt}\n"
            "sweep: {count: [1, 2]}\nmeasure: {max_samples: 1, disturbed: keep}");
  const std::string run = "runner s.yaml -o out.h5 --plugin-dir own --resume ";
  REQUIRE(box.shell("mkdir own; cp \"$FIXTURES\"/echo.so own; " + run).status == 0);
  const std::string finished = box.read("out.h5");
  const std::vector<std::array<std::string, 2>> changes{
      {run + "--set 'count=[1,3]'", "count was 1, 2, is 1, 3"},
      {run + "--set loud=yes", "loud was unset, is true"},
      {run + "--set seed=2", "seed was 1, is 2"},
      {run + "--set measure.budget=1s", "measure.budget was 2s, is 1s"},
      {run + "--variant cpu.second", "variant was cpu.first, is cpu.second"},
      {run + "--shard 1/2", "the shard was 0/1, is 1/2"},
      {run + "--against own", "the other build's binary was none"},
      {"echo b >in.txt; " + run, "the input file in.txt has changed"},
      {"echo >>own/echo.so; " + run, "the plugin's binary was crc64:"}};
  for (const auto& [command, cause] : changes) {
    const Exit exit = box.shell(command);
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, Says("cannot resume out.h5") && Says(cause));
  }
  CHECK(box.read("out.h5") == finished);
}

TEST_CASE("a retry that is skipped leaves the failure in the file", "[resume]") {
  Sandbox box;
  CHECK(box.sweep(four_cases).status == 1);
  const Exit exit =
      box.shell("LUCKY=skip runner study.yaml -o out.h5 --plugin-dir \"$FIXTURES\" --retry-failed");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("an earlier attempt ended as wrong; the file keeps that"));
  CHECK(box.results().cases.get<Texts>("status") == Texts{"ok", "wrong", "ok", "wrong"});
}

TEST_CASE("a folder may move with its links, and -o spares an input", "[resume]") {
  Sandbox box;
  box.write("data/in.txt", "a");
  box.write("a/s.yaml", "plugin: echo\nvariants: cpu.first\nparams: {source: link/in.txt}");
  fs::create_directory_symlink(box.path("data"), box.path("a/link"));
  CHECK(box.runner("a/s.yaml -o out.h5").status == 0);
  fs::rename(box.path("a"), box.path("data/deeper"));
  CHECK_THAT(box.runner("data/deeper/s.yaml -o out.h5 --resume").err, Says("0 of 1 cases"));
  CHECK_THAT(box.runner("data/deeper/s.yaml -o data/in.txt --force").err,
             Says("the result file would replace source"));
  CHECK(box.read("data/in.txt") == "a");
}

TEST_CASE("a sweep stops rather than load another build of its plugin", "[resume]") {
  Sandbox box;
  box.write("s.yaml",
            "plugin: faulty\nvariants: [cpu.good, cpu.meddles, cpu.aborts, cpu.in_place]\n"
            "measure: {max_samples: 1, disturbed: keep}");
  const std::string run = "runner s.yaml -o out.h5 --plugin-dir own --resume";
  const std::string restore = "mkdir -p own; cp \"$FIXTURES\"/faulty.so own; ";
  const Exit exit =
      box.shell(restore + "cp own/faulty.so new; echo >>new; MOVE_TO=own/faulty.so " + run);
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("faulty.so is no longer the build that the sweep began with"));
  CHECK(box.results().cases.get<Texts>("status") == Texts{"ok", "ok"});
  CHECK_THAT(box.shell(restore + run).out, Says("3 ok, 1 crashed"));
}

TEST_CASE("cases that read a changed input say so", "[resume]") {
  Sandbox box;
  box.write("in.txt", "a");
  const std::string content = GENERATE("a", "b");
  box.write("new", content);
  box.write("s.yaml",
            "plugin: faulty\nvariants: [cpu.reads, cpu.meddles]\nsweep: {n: [4, 5]}\n"
            "measure: {max_samples: 1, disturbed: keep}");
  CHECK(box.shell("MOVE_TO=in.txt runner s.yaml -o out.h5 --plugin-dir \"$FIXTURES\"").status == 0);
  const std::string remark =
      content == "a" ? "" : "the input file in.txt has changed during the sweep";
  CHECK(box.results().cases.get<Texts>("message") == Texts{"", "", remark, ""});
}

TEST_CASE("without -o, --resume takes the newest file that matches", "[resume]") {
  Sandbox box;
  box.write("e.yaml", "plugin: empty\nquick: {seed: 2}");
  for (const char* flags : {"", "", "--set index=5"}) box.runner(fmt::format("e.yaml {}", flags));
  CHECK_THAT(box.runner("e.yaml --resume").err, Says("resuming results/e-2.h5"));
  CHECK_THAT(box.runner("e.yaml --resume --set index=6").err, Says("cannot resume results/e-3.h5"));
  CHECK_THAT(box.runner("e.yaml --resume --quick").out, Says("results are in results/e-4.h5"));
}

TEST_CASE("a second runner is refused, and a dead one blocks nobody", "[resume]") {
  Sandbox box;
  const pid_t first = box.start_sweep("plugin: faulty\nvariants: [cpu.good, cpu.hangs]");
  REQUIRE(eventually([&] { return box.read("stderr").find("hanging") != std::string::npos; }));
  Sandbox second;
  const std::string out = shell_quoted(box.path("out.h5"));
  const std::string run = fmt::format("{} -o {} ", shell_quoted(box.path("study.yaml")), out);
  for (const char* flag : {"", "--force", "--resume"}) {
    const Exit exit = second.runner(run + flag);
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, Says("another runner is writing"));
  }
  CHECK_THAT(second.shell("runner show " + out).out, Says("1 ok; incomplete: 1 of 2"));

  kill(first, SIGKILL);
  box.wait();
  CHECK_THAT(second.runner(run + "--resume --set measure.timeout=100ms").out,
             Says("1 ok, 1 timeout"));
}

TEST_CASE("someone else's file with a journal's name is left alone", "[resume]") {
  Sandbox box;
  box.write("out.h5.journal", "Dear diary");
  CHECK_THAT(box.sweep("plugin: empty").err, Says("out.h5.journal is not a journal"));
  CHECK(box.read("out.h5.journal") == "Dear diary");
}

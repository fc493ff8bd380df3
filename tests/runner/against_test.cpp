#include "common/statistics.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <csignal>
#include <thread>

using namespace assay::host;

namespace {

Exit compare_builds(Sandbox& box, const char* ours, const char* theirs, const char* flags = "") {
  return box.sweep("plugin: plain\nmeasure: {min_samples: 20, budget: 10ms, disturbed: keep}",
                   fmt::format(R"(--plugin-dir "$FIXTURES"/{} --against "$FIXTURES"/{} {})", ours,
                               theirs, flags));
}

}  // namespace

TEST_CASE("a comparison gives a verdict, and fails only on a regression", "[compare]") {
  const auto [ours, theirs, verdict, status] = GENERATE(
      table<const char*, const char*, std::string, int>({{"slow", "fast", "slower", 1},
                                                         {"fast", "slow", "faster", 0},
                                                         {"wrong", "fast", "broken", 1},
                                                         {"infeasible", "fast", "broken", 1},
                                                         {"fast", "wrong", "unpaired", 1},
                                                         {"fast", "infeasible", "unpaired", 1}}));
  CAPTURE(ours, theirs);
  Sandbox box;
  const Exit exit = compare_builds(box, ours, theirs);
  CHECK(exit.status == status);
  CHECK_THAT(exit.out, Says("1 " + verdict));
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("run_verdict") == Texts{verdict});
  if (verdict != "unpaired") return;
  CHECK(cases.get<Integers>("samples")[0] >= 20);  // Ours is still measured in full.
  CHECK(cases.get<Texts>("run_against_status") == Texts{theirs});
  CHECK_THAT(cases.get<Texts>("message")[0], Says("in the other build"));
  CHECK_THAT(exit.err, Says("no case could be compared"));
}

TEST_CASE("the stored pairs give the stored ratio, and both builds are recorded", "[compare]") {
  Sandbox box;
  CHECK(compare_builds(box, "slow", "fast", "--set measure.max_samples=1").status == 1);
  const Results results = box.results();
  Reals ratios = results.samples.get<Reals>("time_s");
  const auto& their_s = results.samples.get<Reals>("run_against_s");
  for (std::size_t pair = 0; pair < ratios.size(); ++pair) ratios[pair] /= their_s[pair];
  CHECK(results.samples.get<Integers>("run_round") == Integers{0, 1, 2, 3, 4, 5});
  CHECK(results.cases.get<Reals>("run_ratio")[0] == summarize(ratios).median);
  CHECK(results.cases.get<Reals>("run_ratio_low")[0] <= summarize(ratios).min);  // Or a tick more.
  CHECK(results.cases.get<Reals>("run_ratio_high")[0] >= std::ranges::max(ratios));
  CHECK(results.cases.get<Reals>("run_against_s")[0] == summarize(their_s).median);
  CHECK(results.cases.get<Integers>("run_against_machine") == Integers{1});
  CHECK(results.machines.rows() == 2);
  CHECK_THAT(box.shell("runner show out.h5").out, Says("verdict"));
}

TEST_CASE("a comparison survives crashes, and needs a build to compare with", "[compare]") {
  Sandbox box;
  box.sweep(
      "plugin: faulty\nvariants: [cpu.segfault, cpu.wrong_later, cpu.good]\nmeasure: {max_samples: "
      "5}",
      "--against \"$FIXTURES\"");
  CHECK(box.results().cases.get<Texts>("status") == Texts{"crashed", "wrong", "ok"});
  CHECK(box.results().cases.get<Texts>("run_against_status") == Texts{"crashed", "wrong", "ok"});

  const auto [flags, cause] = GENERATE(table<std::string, std::string>({
      {"--against absent", "there is no folder absent"},
      {"--against .", "holds no build of echo"},
      {"--against . --threshold 5", "is not a fraction"},
      {"--against . --in-process", "excludes"},
      {"--threshold 5%", "requires --against"},
  }));
  const Exit exit = box.sweep("plugin: echo", flags);
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says(cause));
}

TEST_CASE("builds that cannot run at once are compared one after the other", "[compare]") {
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: crowded\nvariants: cpu.exclusive\nmeasure: {max_samples: 20, disturbed: keep}",
      "--against \"$FIXTURES\" --threshold 100%");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("one after the other"));
  CHECK(box.results().cases.get<Reals>("run_ratio")[0] > 0);
}

TEST_CASE("Ctrl-C ends a comparison while one worker is frozen", "[compare]") {
  Sandbox box;
  const pid_t runner = box.start_sweep(
      "plugin: echo\nvariants: cpu\nsweep: {sleep_ms: [0, 50]}\n"
      "measure: {min_samples: 50, max_samples: 50}",
      "--against \"$FIXTURES\"");
  REQUIRE(eventually([&] { return box.read("stderr").find("[1/2]") != std::string::npos; }));
  std::this_thread::sleep_for(std::chrono::milliseconds(700));
  kill(runner, SIGINT);
  CHECK(box.wait().status == 130);
  CHECK(box.results().cases.rows() == 1);
  CHECK(kill(-runner, 0) != 0);  // No worker is left.
}

TEST_CASE("only a worker that was frozen is thawed", "[compare]") {
  Sandbox box;
  const std::string study =
      "plugin: faulty\nvariants: cpu.tells_of_thaws\nmeasure: {max_samples: 1, disturbed: keep}";
  CHECK_THAT(box.sweep(study).err, !Says("thawed"));
  CHECK_THAT(box.sweep(study, R"(--against "$FIXTURES" --threshold 90%)").err, Says("thawed"));
}

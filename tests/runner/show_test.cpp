#include "support/catch.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

TEST_CASE("--best names the winner of each combination, and how sure that is", "[compare]") {
  Sandbox box;
  box.store("in.h5", made_up({{32, 2, "ok", "cpu.clear", 8},
                              {64, 1, "ok", "cpu.clear", 4},
                              {128, 3, "ok", "cpu.clear", 2},
                              {32, 1, "ok", "cpu.close", 8},
                              {64, 1.025, "ok", "cpu.close", 4},
                              {32, 1, "wrong", "cpu.alone", 0},
                              {64, 4, "ok", "cpu.alone", 4},
                              {32, 1, "crashed", "cpu.never", 0},
                              {32, 1, "ok", "cpu.brief", 8, 0.01, 3},
                              {64, 2, "ok", "cpu.brief", 4, 0.01, 3}}));
  const Exit exit =
      box.shell("runner show in.h5 --best block --format csv | cut -d, -f1-3,5,11,12");
  CHECK(exit.out == R"(variant,block,case,run_runner_up,run_lead,run_not_ok
"cpu.clear",64,1,32,"clear",0
"cpu.close",32,3,64,"within noise",0
"cpu.alone",64,6,,"unopposed",1
"cpu.never",,,,"none ok",1
"cpu.brief",32,8,64,"too few samples",0
)");
  CHECK_THAT(box.shell("runner show in.h5 --best block").out,
             Says("best block") && Says("1 clear, 1 within noise"));
  CHECK_THAT(box.shell("runner show in.h5 --best variant --format json").out,
             Says(R"({"block": 128, "variant": "cpu.clear", "case": 2,)"));
}

TEST_CASE("a sweep records what was chosen, and --best knows what has no effect", "[compare]") {
  Sandbox box;
  box.sweep(
      "plugin: echo\nvariants: cpu.first\nparams: {count: 4, target: 't{case}.txt'}\n"
      "sweep: {scale: [1.5, 2]}\nmeasure: {max_samples: 6}");
  CHECK(box.results().cases.get<Texts>("run_chosen") == Texts{"count", "count,scale"});
  CHECK_THAT(box.shell("runner show out.h5 --best scale").out, Says("1 no effect"));
}

TEST_CASE("show refuses what it cannot do, by name", "[compare]") {
  Sandbox box;
  Results results = made_up({{}});
  box.store("in.h5", results);
  drop_column(results.cases, "status");
  box.store("damaged.h5", results);
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"in.h5 --best blok", "did you mean 'block'"},
      {"in.h5 --best median_s", "unknown parameter 'median_s'"},
      {"in.h5 --format xml", "csv"},
      {"damaged.h5", "status"},
  }));
  const Exit exit = box.shell("runner show " + arguments);
  CHECK(exit.status == 2);
  CHECK(exit.out.empty());
  CHECK_THAT(exit.err, Says(cause));
}

TEST_CASE("every format says that a file is incomplete, even one without cases", "[compare]") {
  Sandbox box;
  Results results = made_up({});
  results.attributes["complete"] = 0;
  results.attributes["planned_cases"] = 7;
  box.store("in.h5", results);
  for (const char* flags :
       {"", "--format markdown", "--format csv", "--format json", "--best block"}) {
    const Exit exit = box.shell(fmt::format("runner show in.h5 {}", flags));
    CHECK(exit.status == 0);
    CHECK_THAT(exit.out + exit.err, Says("incomplete: 0 of 7 cases"));
  }
}

#include "support/catch.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

// The new case, the old case and the verdict.
constexpr const char* as_pairs = "--format csv | tail -n +2 | cut -d, -f1,9,15";

}  // namespace

TEST_CASE("compare fails for a slowdown past the threshold, or a case that broke", "[compare]") {
  const auto [after, flags, verdict, status] =
      GENERATE(table<MadeUpCase, std::string, std::string, int>({
          {{.median_s = 1.01}, "", "same", 0},
          {{.median_s = 1.08}, "", "slower", 1},
          {{.median_s = 1.08}, "--threshold 12%", "same", 0},
          {{.median_s = 0.9}, "", "faster", 0},
          {{.median_s = 1.08, .spread = 0.3}, "", "undecided", 0},
          {{.median_s = 2, .samples = 5}, "", "undecided", 0},
          {{.status = "wrong"}, "", "broken", 1},
          {{.status = "skipped", .grid = 0}, "", "broken", 1},
      }));
  CAPTURE(after.median_s, after.status, flags);
  MadeUpCase on_gpu = after;
  on_gpu.variant = "cuda.a";
  const Exit exit = compare_files(made_up({{.variant = "cuda.a"}}), made_up({on_gpu}), flags);
  CHECK(exit.status == status);
  CHECK_THAT(exit.out, Says("1 " + verdict + ";"));
  if (verdict == "broken") CHECK_THAT(exit.out, Says(after.status + ": the cause"));
  CHECK(exit.err.empty() == (after.samples >= 6));
}

TEST_CASE("compare matches cases in any order, and lists those on one side", "[compare]") {
  const Results before =
      made_up({{1, 1}, {2, 2}, {3, 3}, {4, 4, "crashed"}, {2, 5, "ok", "cpu.b"}});
  const Results after = made_up({{2, 5, "ok", "cpu.b"}, {4, 4}, {5, 5}, {2, 2}, {1, 1}});
  CHECK(compare_files(before, after, as_pairs).out == R"(0,4,"same"
1,3,"unpaired"
2,,"only new"
3,1,"same"
4,0,"same"
,2,"only old"
)");
  const Exit exit = compare_files(before, after);
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("3 same, 1 unpaired, 1 only old, 1 only new"));
}

TEST_CASE("a case is found although it failed before its parameters were filled in", "[compare]") {
  const Results before = made_up({{.block = 1, .grid = 8}, {.block = 2, .grid = 4}});
  const Results after = made_up({{.block = 2, .status = "error", .grid = 0}, {.grid = 8}});
  CHECK(compare_files(before, after, as_pairs).out == "0,1,\"broken\"\n1,0,\"same\"\n");
}

TEST_CASE("of a new parameter's values, the default is the old case's counterpart", "[compare]") {
  Results after = made_up({{.median_s = 9}, {}});
  put_column(after.cases, {"unroll", "parameter", "", Integers{4, 1}});
  put_column(after.cases, {"run_chosen", "host", "", Texts{"unroll", ""}});
  CHECK_THAT(compare_files(made_up({{}}), after).out, Says("1 same, 1 only new"));
}

TEST_CASE("a value that was chosen is not taken for an equal default", "[compare]") {
  Results before = made_up({{.grid = 2}, {.grid = 1}});
  Results after = made_up({{.grid = 1}, {.grid = 1}});
  for (Results* results : {&before, &after}) {
    put_column(results->cases, {"run_chosen", "host", "", Texts{"", "grid"}});
  }
  CHECK_THAT(compare_files(before, after).out, Says("2 same"));
}

TEST_CASE("a default that changed is compared, with a warning", "[compare]") {
  const Exit exit = compare_files(made_up({{.grid = 8}}), made_up({{.median_s = 2, .grid = 4}}));
  CHECK(exit.status == 1);
  CHECK_THAT(exit.out, Says("1 slower"));
  CHECK_THAT(exit.err, Says("grid was 8, is 4"));
}

TEST_CASE("compare warns of whatever else differs", "[compare]") {
  const Results before = made_up({{}});
  Results after = before;
  put_column(after.machines, {"cpu", "host", "", Texts{"Slide rule"}});
  put_column(after.cases, {"unroll", "parameter", "", Integers{4}});
  const Exit exit = compare_files(before, after);
  CHECK(exit.status == 0);
  CHECK_THAT(exit.err, Says("the machines differ: cpu was Abacus, is Slide rule") &&
                           Says("matched without unroll"));
  CHECK_THAT(compare_files(before, after, "--format markdown").out, Says("the machines differ"));
}

TEST_CASE("compare does not pass an unfinished new file, but warns of an old one", "[compare]") {
  Results unfinished = made_up({{}});
  unfinished.attributes["complete"] = 0;
  unfinished.attributes["planned_cases"] = 2;
  Exit exit = compare_files(made_up({{}, {2}}), unfinished);
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("new.h5 is incomplete: 1 of 2 cases"));
  exit = compare_files(unfinished, made_up({{}, {2}}));
  CHECK(exit.status == 0);
  CHECK_THAT(exit.err, Says("the old file is incomplete"));

  Results shard = made_up({{}});
  shard.attributes["shards"] = 2;
  CHECK(compare_files(shard, shard).status == 0);
  CHECK(compare_files(made_up({{}, {2}}), shard).status == 1);
}

TEST_CASE("compare does not pass when it compared nothing", "[compare]") {
  Results other_plugin = made_up({{}});
  put_column(other_plugin.cases, {"plugin", "host", "", Texts{"other"}});
  Results other_seed = made_up({{}});
  put_column(other_seed.cases, {"seed", "host", "", Integers{2}});
  for (const Results& after : {other_plugin, other_seed, made_up({{2}}), made_up({})}) {
    const Exit exit = compare_files(made_up({{}}), after);
    CHECK(exit.status == 1);
    CHECK_THAT(exit.err, Says("no case that is ok in the old file is in the new one"));
  }
}

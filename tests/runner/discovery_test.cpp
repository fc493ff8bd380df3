#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

TEST_CASE("an unusable library is named, and the others still work", "[runner]") {
  Sandbox box;
  box.write("dir/text.so",
            "not a library, though long enough for the loader to read a header from it");
  box.write("dir/notes.txt", "not even named like one");
  const Exit exit = box.shell(
      "cp \"$FIXTURES\"/defective/*.so dir && cp dir/defect_none.so dir/twin.so && "
      "runner plain --plugin-dir dir");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("plain cpu.only: ok"));
  CHECK_THAT(exit.err, Says("dir/text.so: it cannot be loaded") && Says("invalid ELF header"));
  CHECK_THAT(exit.err, Says("defect_no_entry.so: it is not a plugin"));
  CHECK_THAT(exit.err, Says("defect_other_abi.so: it was built for ABI version 99"));
  CHECK_THAT(exit.err, Says("defect_missing_symbol.so: undefined symbol: defined_nowhere"));
  CHECK_THAT(exit.err, Says("defect_crash_on_load.so: the worker died of SIGABRT"));
  CHECK_THAT(exit.err, Says("defect_null_table.so: it could not describe itself"));
  CHECK_THAT(exit.err, Says("twin.so: the name 'plain' is already taken by dir/defect_none.so"));
  CHECK_THAT(exit.err, !Says("notes.txt"));
}

TEST_CASE("the first folder wins, and the current one is never searched unasked", "[runner]") {
  Sandbox box;
  box.shell("mkdir a b; for to in a b .; do cp \"$FIXTURES\"/echo.so $to; done");
  const Exit both = box.shell("ASSAY_PLUGIN_PATH=a runner list echo --plugin-dir b");
  CHECK_THAT(both.out, Says("From b/echo.so"));
  CHECK_THAT(both.err, Says("ignoring a/echo.so"));
  CHECK_THAT(box.shell("ASSAY_PLUGIN_PATH=a:b runner list echo").out, Says("From a/echo.so"));
  CHECK_THAT(box.shell("ASSAY_PLUGIN_PATH=: runner list").out, Says("cuckoo") && !Says("echo"));
  CHECK(box.shell("runner --plugin-dir . list --plugin-dir ./").err.empty());
  CHECK(box.shell("runner list --plugin-dir absent").status == 2);
  CHECK_THAT(box.shell("ASSAY_PLUGIN_PATH='two\nlines' runner list").err, Says("two lines\n"));
}

TEST_CASE("another library adds variants to a workload and its experiments", "[runner]") {
  Sandbox box;
  if (box.shell("runner list voronoi").status != 0) return;  // Built without libpng.
  const std::string added = " --plugin-dir \"$FIXTURES\"/added";
  const Exit exit = box.sweep(
      "plugin: voronoi\nvariants: [cpu, cpu.mine]\nbaseline: cpu\nsave: labels\n"
      "params: {width: 40, sites: 9, batch: 32}\nmeasure: {budget: 1ms, disturbed: keep}",
      added);
  REQUIRE(exit.status == 0);
  const Results results = box.results();
  CHECK(results.cases.get<Texts>("variant") == Texts{"cpu.tiles", "cpu.mine"});
  CHECK(results.cases.get<Texts>("ignored")[0] == "bins,batch");
  CHECK(results.cases.get<Reals>("speedup")[1] > 0);
  CHECK(results.cases.get<Integers>("machine") == Integers{0, 1});
  CHECK(results.machines.get<Texts>("plugin_path").at(1) == "voronoi_mine.so");
  CHECK_THAT(box.shell("runner list voronoi" + added).out, Says("added/voronoi_mine.so"));
  CHECK_THAT(box.shell("runner voronoi cpu.mine --width 9" + added).out, Says("cpu.mine: ok"));
  CHECK(box.shell("runner check voronoi --variant '*.mine' --set width=9" + added).status == 0);

  const Exit twice =
      box.shell("cp -r \"$FIXTURES\"/added twin && runner list --plugin-dir twin" + added);
  CHECK_THAT(twice.err, Says("cannot add to voronoi: cpu.mine is already in twin/"));
  CHECK_THAT(twice.out, Says("cpu.mine"));

  const Exit compared = box.sweep(
      "plugin: voronoi\nvariants: [cpu, cpu.mine]\nparams: {width: 40}\n"
      "measure: {max_samples: 2, disturbed: keep}",
      added + " --against twin");
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("run_against_status") == Texts{"", "ok"});
  CHECK(cases.get<Integers>("run_against_machine") ==
        Integers{-1, 1});  // A copy is the same build.
  CHECK_THAT(compared.out, Says("1 unpaired"));

  const Exit lost = box.sweep(
      "plugin: voronoi\nvariants: cpu.*\nparams: {width: 9}\nmeasure: {max_samples: 1, disturbed: "
      "keep}",
      "--against twin");
  CHECK(lost.status == 1);
  CHECK_THAT(lost.err, Says("only the other build has cpu.mine;"));
}

TEST_CASE("once their names are known, only the libraries of the plugin in use are loaded",
          "[runner]") {
  Sandbox box;
  box.shell(R"(mkdir dir && cp "$FIXTURES"/echo.so dir/a.so && cp "$FIXTURES"/empty.so dir/b.so)");
  const auto loaded = [&](const std::string& command) {
    return box
        .shell("XDG_CACHE_HOME=$PWD/cache LD_DEBUG=files runner " + command +
               " --plugin-dir dir 2>&1 | "
               "sed -nE 's,.*calling init: .*/(dir|plugins)/,,p' | sort -u | xargs")
        .out;
  };
  CHECK_THAT(loaded("list echo"), Says("a.so b.so boids.so"));
  CHECK(loaded("empty") == "b.so\n");
  CHECK(loaded("list cuckoo") == "cuckoo.so\n");
  CHECK(loaded("ecko") == "\n");
  box.shell("cp dir/a.so dir/b.so && cp \"$FIXTURES\"/empty.so dir/a.so");
  CHECK(loaded("list cuckoo") == "a.so b.so cuckoo.so\n");
  CHECK(loaded("empty") == "a.so\n");
  box.shell("for file in cache/assay/names/*; do truncate -s 20 $file; done");
  CHECK_THAT(loaded("empty"), Says("a.so b.so boids.so"));
  CHECK(box.shell("XDG_CACHE_HOME=/dev/null runner empty --plugin-dir dir").status == 0);
}

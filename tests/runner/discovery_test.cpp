#include "support/catch.hpp"
#include "support/sandbox.hpp"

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
}

TEST_CASE("the manual's example plugin works", "[runner]") {
  Sandbox box;
  CHECK(box.sweep("plugin: square\nsweep: {n: [1, 1000]}\nmeasure: {budget: 10ms}").status == 0);
  CHECK(box.results().cases.get<assay::host::Texts>("status")[0] == "ok");
}

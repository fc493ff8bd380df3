#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace {

Exit check_faulty(const std::string& flags) {
  return Sandbox().shell("runner check faulty --plugin-dir \"$FIXTURES\" " + flags);
}

}  // namespace

TEST_CASE("every shipped plugin passes its checks", "[check]") {
  int plugins = 0;
  for (const fs::path& library : fs::directory_iterator(bin_folder() / "plugins")) {
    const Exit exit = Sandbox().shell("runner check --variant 'cpu.*' " + library.stem().string());
    CAPTURE(library, exit.out, exit.err);
    CHECK(exit.status == 0);
    CHECK_THAT(exit.out + exit.err, !Says("not checked") && !Says("lists no sizes"));
    ++plugins;
  }
  CHECK(plugins >= 3);
}

TEST_CASE("check names each kind of fault, and the case that shows it", "[check]") {
  const auto [flags, cause] = GENERATE(table<std::string, std::string>({
      {"cpu.misses_odd", "case 1, cpu.misses_odd n=5: wrong: y[4] is 0"},
      {"cpu.first_time", "(during sample 1)"},
      {"cpu.good --set trusting=true", "verify passed although run was left out"},
      {"cpu.leaks_heap", "bytes of heap"},
      {"cpu.leaks_mapping", "bytes of mapped memory"},
      {"cpu.leaks_file", "file descriptor"},
      {"cpu.leaks_thread", "thread(s)"},
      {"cpu.segfault", "SIGSEGV"},
      {"cpu.hangs --set measure.timeout=200ms", "timeout"},
  }));
#ifdef __SANITIZE_ADDRESS__
  if (flags == "cpu.leaks_mapping") return;  // Mappings are not counted there.
#endif
  const Exit exit = check_faulty("--variant " + flags);
  CHECK(exit.status == 1);
  CHECK_THAT(exit.out,
             Says(cause) && Says("faulty: FAILED") && Says("to debug: runner check faulty"));
}

TEST_CASE("some case must need run, but not every one", "[check]") {
  CHECK(check_faulty("--variant cpu.in_place").status == 0);
  const Exit exit = check_faulty("--variant cpu.works_in_reset");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.out, Says("run was left out, in every case"));
}

TEST_CASE("check passes a cache that fills, and never a plugin that it could not try", "[check]") {
  const Exit exit =
      check_faulty("--variant cpu.good --variant cpu.fills_cache --variant cpu.unsupported");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("not checked  2 skipped: not for this n") && Says("faulty: passed"));
  const Exit untried = check_faulty("--variant cpu.unsupported");
  CHECK(untried.status == 1);
  CHECK_THAT(untried.out, Says("no case could be checked"));
  const Exit unsanitized = check_faulty("--variant cpu.good --sanitize");
  CHECK(unsanitized.status == 1);
  CHECK_THAT(unsanitized.out, Says("nothing was sanitized"));
  CHECK(check_faulty("--variant cpu.misses_odd --case 0 --in-process").status == 0);
  CHECK(check_faulty("--variant cpu.misses_odd --case 1 --in-process").status == 1);
  CHECK(Sandbox()
            .shell("mkdir lost; echo >lost/mine.so; runner check cuckoo --plugin-dir lost")
            .status == 1);
  CHECK(Sandbox().shell("runner check cuckoo --case 0 --in-process").status == 0);
  CHECK(Sandbox().shell("runner check absent").status == 2);
}

TEST_CASE("--set replaces the alternative that a check lists", "[check]") {
  const std::string check = "runner check cuckoo --variant cpu.serial --set slots=50000";
  CHECK(Sandbox().shell(check).status == 0);
  CHECK_THAT(Sandbox().shell(check + " --set ratio=2").err, Says("are alternatives"));
}

TEST_CASE("a plugin in plain C passes, on its defaults", "[check]") {
  const Exit exit = Sandbox().shell("runner check plain --plugin-dir \"$FIXTURES\"/fast");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.err, Says("plain lists no sizes"));
}

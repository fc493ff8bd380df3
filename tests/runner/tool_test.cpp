#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace {

Exit tool(Sandbox& box, const std::string& arguments) {
  return box.shell("runner " + arguments + " --plugin-dir \"$FIXTURES\"");
}

}  // namespace

TEST_CASE("a tool takes every kind of parameter as a flag", "[runner]") {
  Sandbox box;
  box.write("out.txt", "old");
  const Exit exit =
      tool(box,
           "echo --count -7 --loud cpu.first --scale=-1e-2 --names a,'b c' --seed 2^5 "
           "--label '[x, y]' --target out.txt");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("echo cpu.first: ok, verified") && Says("last_sample  0"));
  CHECK(box.read("out.txt") ==
        "count=-7 scale=-0.01 loud=1 seed=32 label=[x, y] source= names=<a><b c>");
  CHECK_FALSE(fs::exists(box.path("results")));
  CHECK(tool(box, "echo --loud=false --target out.txt").status == 0);
  CHECK_THAT(box.read("out.txt"), Says("loud=0"));
}

TEST_CASE("a tool's positional arguments follow an optional variant", "[runner]") {
  Sandbox box;
  box.write("cpu.csv", "");
  const std::string start = GENERATE("echo", "echo cpu", "tool echo cpu.second");
  CHECK_THAT(tool(box, start + " cpu.csv 'an output'").out, Says("cpu.second: ok"));
  CHECK_THAT(box.read("an output"), Says("source=cpu.csv "));
}

TEST_CASE("the runner's own flags may stand before a tool or a command", "[runner]") {
  Sandbox box;
  for (const std::string start : {"--device 0 cuckoo", "--device=0 --in-process cuckoo",
                                  "--seed 2 tool cuckoo", "--device 0 tool --in-process cuckoo"}) {
    CAPTURE(start);
    CHECK_THAT(box.shell("runner " + start + " cpu --keys 9").out, Says("ok, verified"));
  }
  CHECK_THAT(box.shell("runner --require-gpu --device 1023 cuckoo").err,
             Says("--require-gpu: no GPU"));
  CHECK_THAT(box.shell("runner --device x check cuckoo").err, Says("runner check --help"));
  CHECK(box.shell("runner --device").status == 2);
}

TEST_CASE("a tool that cannot do its job says why", "[runner]") {
  const auto [arguments, status, cause] = GENERATE(table<std::string, int, std::string>({
      {"echo --cuont 1", 2, "did you mean '--count'?"},
      {"echo --count 1e9", 2, "--count: 'count' must be -1000 to 1000"},
      {"echo cpu a b c", 2, "unexpected argument 'c'"},
      {"echo a --source b", 2, "both by position"},
      {"echo 'cpu.*'", 2, "one variant"},
      {"cuckoo serial", 2, "unknown variant 'serial'"},
      {"cuckoo --slots 9 --ratio 2", 2, "alternatives"},
      {"echo --target /dev/null/out.txt", 2, "Not a directory"},
      {"faulty cpu.idle", 1, "faulty cpu.idle: wrong"},
      {"faulty cpu.segfault", 1, "SIGSEGV"},
      {"cuckoo cpu.serial --keys 1e4 --ratio 1", 1,
       "infeasible: load 1 is past the threshold of 0.9179"},
  }));
  CAPTURE(arguments);
  Sandbox box;
  const Exit exit = tool(box, arguments);
  CHECK(exit.status == status);
  CHECK_THAT(exit.err, Says(cause));
  CHECK(exit.out.empty());
}

TEST_CASE("a tool takes the last of a repeated flag, and gives the whole job's time", "[runner]") {
  Sandbox box;
  const Exit exit = tool(box, "echo --count 1 --loud --count 2 --loud --target t --sleep_ms 30");
  CHECK_THAT(box.read("t"), Says("count=2"));
  CHECK_THAT(exit.out.substr(0, exit.out.find('\n')),
             Catch::Matchers::Matches(".*verified, .*s.*; .*s in all"));
}

#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

#ifndef __SANITIZE_ADDRESS__  // It cannot run under a limit on its address space.
TEST_CASE("a file past a limit is refused under a cap on memory", "[runner]") {
  const auto repeated = [](const std::string& text, std::size_t count) {
    return join(Names(count, text), "");
  };
  const std::string seeds = "sweep: {seed: {from: 1, to: 4e5, step: 1}}\n";
  const std::vector<std::array<std::string, 2>> files{
      {"# " + repeated("x", 5'000'000), "larger than 4 MiB"},
      {"params: " + repeated("[", 4'000'000), "more than 500000 values"},
      {"params: " + repeated("{a: ", 1000), "more than 32 levels"},
      {"sweep: {seed: {from: 1, to: 1e18, step: 1}}", "more than 1000000 cases"},
      {"exclude:\n" + repeated("- seed: {from: 1, to: 1e6, step: 1}\n", 1000), "values in all"},
      {seeds + "exclude:\n" + repeated("- count: 5\n", 2000), "2000 rules"},
      {seeds + "params: {label: " + repeated("x", 100'000) + "}", "limit of 1 GiB"},
      {fmt::format("params: {{label: {}, target: '{}'}}", repeated("x", 100'000),
                   repeated("{label}", 100'000)),
       "over 4096 bytes"},
      {"params: {count: " + repeated("9", 100'000) + "}", "99...99"}};
  Sandbox box;
  for (const auto& [text, cause] : files) {
    box.write("s.yaml", "plugin: echo\n" + text);
    const Exit exit = box.shell("ulimit -v 500000; runner s.yaml --plugin-dir \"$FIXTURES\"");
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, Says("s.yaml") && Says(cause));
  }
}
#endif

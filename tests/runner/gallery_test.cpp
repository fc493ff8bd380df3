// A variant gets its true time, or a message with the cause and the cure.
#include "support/gallery.hpp"

#include "support/catch.hpp"

using namespace assay::host;

TEST_CASE("the gallery on the CPU", "[proof]") {
  check_gallery("cpu");
}

TEST_CASE("a thread that is nearly done when run returns is still seen", "[proof]") {
  expect_refusals("cpu", {{"leaves_a_thread", "error", "outlasted it", "join your threads"}},
                  GENERATE("n: 100", "n: 2^22"));
}

TEST_CASE("check refuses the gallery too", "[proof]") {
  const std::string out = Sandbox().runner("check gallery --variant 'cpu.*'").out;
  Names passed;
  for (const std::string& line : split(out, '\n')) {
    if (line.find(" passed ") != std::string::npos && !line.starts_with("cpu.honest"))
      passed.push_back(line.substr(0, line.find(' ')));
  }
  // These do all the work on every new input.
  CHECK(passed == Names{"cpu.memoises", "cpu.patches", "cpu.knows_one_seed", "cpu.if_poisoned",
                        "cpu.if_unfinished"});
  CHECK_THAT(out, !Says(", cpu.honest") && Says("gallery: FAILED"));
}

TEST_CASE("collect may fill an output that run left alone, and the case says so", "[proof]") {
  Sandbox box;
  CHECK(box.sweep("plugin: gallery\nvariants: cpu.honest_derives\nparams: {with_copy: true}")
            .status == 0);
  CHECK(box.results().cases.get<Texts>("message")[0] == "collect or after_run wrote copy, untimed");
}

TEST_CASE("an output can be kept for run, although it writes another", "[proof]") {
  Sandbox box;
  box.sweep("plugin: redrawn\nvariants: cpu.token_only\nsweep: {task: [gather, in_place]}");
  const Texts messages = box.results().cases.get<Texts>("message");
  CHECK_THAT(messages.at(0), Says("'picked' was written after run had ended"));
  CHECK_THAT(messages.at(1), Says("'keys' was written after run had ended"));
}

TEST_CASE("arrays can be worked on in place, and run can decide their length", "[proof]") {
  check_kinds_of_array("cpu.prepared");
  CHECK(Sandbox().runner("redrawn cpu.writes_length --task compact --rank 3").status == 0);
}

TEST_CASE("a length must be given, and must fit", "[proof]") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"cpu.forgets_length --task compact", "run did not give the length of 'picked'"},
      {"cpu.boasts --task compact", "as the length of 'picked', which has room for 100"},
      {"cpu.boasts --task grow", "asks for more room for its outputs every time"},
      {"cpu.boasts --task gather", "was not made with ASSAY_VARIABLE_LENGTH"},
  }));
  CHECK_THAT(Sandbox().runner("redrawn " + arguments).err, Says(cause));
}

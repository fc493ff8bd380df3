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
  CHECK(passed == Names{"cpu.memoises", "cpu.patches", "cpu.knows_one_seed", "cpu.writes_a_decoy",
                        "cpu.if_poisoned", "cpu.if_unfinished"});
  CHECK_THAT(out, !Says(", cpu.honest") && Says("gallery: FAILED"));
}

TEST_CASE("collect may fill an output that run left alone, and the case says so", "[proof]") {
  Sandbox box;
  CHECK(box.sweep("plugin: gallery\nvariants: cpu.honest_derives\nparams: {with_copy: true}")
            .status == 0);
  CHECK(box.results().cases.get<Texts>("message")[0] == "collect or after_run wrote copy, untimed");
}

TEST_CASE("collect is timed if it gives the answer from an output of the variant's own",
          "[proof]") {
  Sandbox box;
  CHECK(box.sweep("plugin: gallery\nvariants: cpu.honest_own_form").status == 0);
  CHECK_THAT(box.results().cases.get<Texts>("message")[0], Says("the time includes collect"));
}

TEST_CASE("collect may derive from work in place on inputs that repeat", "[proof]") {
  Sandbox box;
  box.sweep(
      "plugin: redrawn\nvariants: cpu.token_late\nparams: {task: in_place}\nmeasure: {inputs: "
      "same}");
  CHECK(box.results().cases.get<Texts>("message")[0] ==
        "collect or after_run wrote token, untimed");
}

TEST_CASE("an answer that never changes is pointed out, where verify lets it pass", "[proof]") {
  Sandbox box;
  box.sweep("plugin: gallery\nvariants: [cpu.honest, cpu.replays]\nparams: {tolerance: 2}");
  const Texts messages = box.results().cases.get<Texts>("message");
  CHECK(messages.at(0).empty());
  CHECK_THAT(messages.at(1), Says("the same bits for all inputs"));
}

TEST_CASE(
    "a variant added to cuckoo may prepare as the manual says, but must write its table in run",
    "[proof]") {
  Sandbox box;
  const std::string study =
      "plugin: cuckoo\nparams: {keys: 300, hit_percent: 40}\nmeasure: {max_samples: 8, disturbed: "
      "keep}\n";
  const std::string flags = "--plugin-dir \"$FIXTURES/cuckoo\" --variant ";
  box.sweep(study +
                "cases: [{operation: insert}, {preload_percent: 50}, {operation: lookup}, "
                "{operation: erase}]",
            flags + "cpu.by_the_book");
  CHECK(box.results().cases.get<Texts>("run_inputs") == Texts(4, "new"));
  CHECK(box.results().cases.get<Texts>("message") == Texts(4, ""));
  box.sweep(study, flags + "cpu.in_collect");
  CHECK_THAT(box.results().cases.get<Texts>("message")[0],
             Says("'table' was written after run had ended"));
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

TEST_CASE("check accepts an input that is its own answer, and a compaction of nothing", "[proof]") {
  const Exit exit =
      Sandbox().runner("check redrawn --variant cpu.prepared --set 'n=[0,2]' --set unchanged=true");
  CAPTURE(exit.out, exit.err);
  CHECK(exit.status == 0);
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

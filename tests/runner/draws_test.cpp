// Which inputs each run gets, and what is done when there are no new ones.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <assay/support/random.hpp>

#include <csignal>
#include <set>
#include <sstream>

using namespace assay::host;

namespace {

struct LoggedCall {
  std::string step;
  int sample = 0;
  std::uint64_t value = 0;

  bool operator==(const LoggedCall&) const = default;
};

// The steps of one case of fixtures/seeded.cpp with 20 samples.
std::vector<LoggedCall> logged_case(Sandbox& box, const std::string& flags = "") {
  fs::remove(box.path("log"));
  box.sweep(
      "plugin: seeded\nvariants: cpu.add\nparams: {log: log}\nsave: [x, y]\n"
      "measure: {min_samples: 20, max_samples: 20, disturbed: keep}",
      flags);
  std::vector<LoggedCall> calls;
  std::istringstream lines(box.read("log"));
  for (LoggedCall call; lines >> call.step >> call.sample >> call.value;) calls.push_back(call);
  return calls;
}

std::vector<std::uint64_t> verified_by(const std::vector<LoggedCall>& calls) {
  std::vector<std::uint64_t> values;
  for (const LoggedCall& call : calls) {
    if (call.step == "verify") values.push_back(call.value);
  }
  return values;
}

}  // namespace

TEST_CASE("each sample runs on inputs that no step of the variant has seen, and is verified",
          "[proof]") {
  Sandbox box;
  const std::vector<LoggedCall> calls = logged_case(box);
  std::set<std::uint64_t> seen;
  int samples = 0;
  for (std::size_t index = 0; index < calls.size(); ++index) {
    const LoggedCall& call = calls[index];
    if (call.step == "run" && call.sample > samples) {
      CHECK(call.sample == ++samples);
      CHECK_FALSE(seen.contains(call.value));
      CHECK(calls.at(index + 1) == LoggedCall{"verify", call.sample, call.value});
    }
    if (call.step == "run" || call.step == "reset") seen.insert(call.value);
  }
  CHECK(samples == 20);

  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("run_inputs") == Texts{"new"});
  CHECK_THAT(box.read("stdout"), !Says("same"));
  const std::uint64_t own = assay::Random(1).next();
  CHECK(calls.back() == LoggedCall{"write_files", 20, own});
  CHECK(box.saved(0, "y") == std::vector{static_cast<double>(own)});
  CHECK(cases.get<Reals>("low_bits")[0] == own % 1000);
}

TEST_CASE("the draws follow from the case's seed alone", "[proof]") {
  Sandbox box;
  const auto draws = verified_by(logged_case(box));
  CHECK(verified_by(logged_case(box, "--set measure.cache=warm")) == draws);
  const auto others = verified_by(logged_case(box, "--set seed=2"));
  CHECK(std::ranges::find_first_of(draws, others) == draws.end());
  logged_case(box, "--set kind=uses_seed");
  CHECK(box.results().cases.get<Texts>("run_inputs") == Texts{"new"});
}

TEST_CASE("without new inputs a case says so, and keeps to its own seed", "[proof]") {
  const auto [flags, remark] = GENERATE(table<std::string, std::string>({
      {"--set measure.inputs=same", ""},
      {"--set kind=fixed", ""},
      {"--set kind=few", ""},
      {"--set kind=shape", "array 'x' is not as it was"},
      {"--set kind=parameter", "parameter 'derived' is not as it was"},
      {"--set kind=choosy", "with another seed the matrix is singular"},
  }));
  CAPTURE(flags);
  Sandbox box;
  const std::vector<LoggedCall> calls = logged_case(box, flags);
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("run_inputs") == Texts{"same"});
  CHECK(cases.get<Integers>("samples") == Integers{20});
  CHECK_THAT(cases.get<Texts>("message")[0], Says(remark));
  CHECK_THAT(box.read("stdout"), Says("inputs  status") && Says("same    ok"));
  CHECK(calls.back().value == calls.front().value);
  CHECK(verified_by(calls).size() < 10);  // The same bits need no second proof,

  logged_case(box, flags + " --variant cpu.wrong_once");  // but other bits do.
  CHECK(box.results().cases.get<Texts>("status") == Texts{"wrong"});
}

TEST_CASE("verify sees the last sample, although it has passed those bits", "[proof]") {
  Sandbox box;
  logged_case(box, "--set kind=uses_sample --set measure.inputs=same");
  CHECK_THAT(box.results().cases.get<Texts>("message")[0], Says("y is stale (during sample 20)"));
}

TEST_CASE("a redraw that changes a shape is an error", "[proof]") {
  Sandbox box;
  CHECK(box.sweep("plugin: redrawn\nvariants: cpu.prepared\nparams: {reshapes: true}").status == 1);
  CHECK_THAT(box.results().cases.get<Texts>("message")[0],
             Says("redraw must ask for array 'table'"));
}

TEST_CASE("a pipe is read once", "[proof]") {
  Sandbox box;
  box.write("s.yaml",
            "plugin: seeded\nvariants: cpu.add\nparams: {source: pipe}\nmeasure: {timeout: 20s}");
  box.shell("mkfifo pipe; echo 3 >pipe & runner s.yaml -o out.h5 --plugin-dir \"$FIXTURES\"");
  CHECK(box.results().cases.get<Texts>("run_inputs") == Texts{"same"});
}

TEST_CASE("files and saved arrays are of the case's own seed, whatever redraw makes of it",
          "[proof]") {
  Sandbox box;
  const std::string study =
      "plugin: redrawn\nvariants: cpu.prepared\nparams: {note: note}\nsave: keys";
  box.sweep(study, "--set measure.inputs=same");
  const std::vector<double> keys = box.saved(0, "keys");
  box.sweep(study, GENERATE("", "--set unlike_setup=true"));
  CHECK(box.results().cases.get<Texts>("run_inputs") == Texts{"new"});
  CHECK(box.saved(0, "keys") == keys);
  CHECK(box.read("note") == fmt::format("1 {}", keys.at(0)));
}

TEST_CASE("the command to debug a failure reaches the draw that failed", "[proof]") {
  Sandbox box;
  // The command keeps the budget, which would stop it at once.
  const std::string study =
      "plugin: seeded\nvariants: [cpu.unlucky, cpu.unlucky_crash]\n"
      "measure: {min_samples: 1, precision: 0, budget: ";
  box.sweep(study + "1min}");
  const Table cases = box.results().cases;
  REQUIRE(cases.get<Texts>("status") == Texts{"wrong", "crashed"});
  box.write("study.yaml", study + "0}");
  const auto& messages = cases.get<Texts>("message");
  const auto repeat = [&](int row) {
    return box.shell(messages[row].substr(messages[row].find("runner ")));
  };
  CHECK_THAT(repeat(0).out, Says(messages[0].substr(0, messages[0].find("; to debug"))));
  CHECK(repeat(1).status == 128 + SIGABRT);
}

TEST_CASE("the command to debug a failure in a draw reaches that draw", "[proof]") {
  Sandbox box;
  box.sweep(
      "plugin: seeded\nvariants: cpu.add\nparams: {kind: fragile}\n"
      "measure: {min_samples: 1, precision: 0, budget: 1min}");
  const std::string message = box.results().cases.get<Texts>("message")[0];
  box.write("study.yaml",
            "plugin: seeded\nvariants: cpu.add\nparams: {kind: fragile}\nmeasure: {budget: 0}");
  CHECK(box.shell(message.substr(message.find("runner "))).status == 128 + SIGABRT);
}

#ifndef __SANITIZE_ADDRESS__  // It holds freed memory back.
TEST_CASE("memory does not grow with the samples", "[proof]") {
  Sandbox box;
  const auto peak_with = [&](int samples) {
    box.sweep(
        fmt::format("plugin: gallery\nvariants: cpu.honest\nparams: {{n: 2^18}}\n"
                    "measure: {{min_samples: {0}, max_samples: {0}, disturbed: keep}}",
                    samples));
    return box.results().cases.get<Reals>("peak_host_bytes")[0];
  };
  CHECK(peak_with(200) < peak_with(6) + (4 << 20));
}
#endif

TEST_CASE("a comparison says when one file's inputs were new and the other's not", "[proof]") {
  Sandbox box;
  logged_case(box, "--set measure.inputs=same");
  CHECK_THAT(box.shell("runner study.yaml -o out.h5 --resume --plugin-dir \"$FIXTURES\"").err,
             Says("measure.inputs"));
  fs::rename(box.path("out.h5"), box.path("old.h5"));
  logged_case(box);
  CHECK_THAT(box.shell("runner compare old.h5 out.h5").err, Says("inputs were same, are new"));
}

TEST_CASE("the shipped plugins draw new inputs wherever the problem has any", "[proof]") {
  const auto [plugin, cases, expected] = GENERATE(table<std::string, std::string, Texts>({
      {"cuckoo",
       "{keys: 500}, {keys: 500, distribution: sequential}, {keys: 500, operation: lookup},"
       "{keys: 500, operation: erase}, {keys: 500, preload_percent: 90, repeats: 2000},"
       "{keys_file: keys.txt}, {keys_file: keys.txt, operation: lookup, hit_percent: 50}",
       {"new", "new", "new", "new", "new", "same", "new"}},
      {"voronoi", "{width: 40}, {width: 40, sites_file: xy.csv}", {"new", "same"}},
      {"boids",
       "{boids: 50}, {boids: 50, warmup_steps: 2}, {state_file: xyz.csv}",
       {"new", "new", "same"}},
      {"cnn", "{images: 2}", {"new"}},
      {"xgrid",
       "{cube: 2, operation: apply}, {cube: 2, operation: both}, {cube: 2}",
       {"new", "same", "same"}},
  }));
  if (!fs::exists(bin_folder() / "plugins" / (plugin + ".so"))) return;
  Sandbox box;
  box.write("keys.txt", "1\n2\n3\n4\n");
  box.write("xy.csv", "x,y\n1,2\n3,5\n");
  box.write("xyz.csv", "x,y,z\n1,2,3\n");
  const Exit exit = box.sweep(fmt::format(
      "plugin: {}\nvariants: cpu\ncases: [{}]\nmeasure: {{max_samples: 3, disturbed: keep}}",
      plugin, cases));
  CAPTURE(exit.out, exit.err);
  CHECK(box.results().cases.get<Texts>("run_inputs") == expected);
}

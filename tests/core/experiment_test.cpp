#include "experiment/experiment.hpp"

#include "experiment/expand.hpp"
#include "support/catch.hpp"
#include "support/demo_plugin.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

struct Study {
  Sandbox box;
  PluginInfo plugin = demo_plugin();

  Experiment read(const std::string& yaml, const Overrides& overrides = {}) const {
    return read_experiment(box.write("s.yaml", "plugin: demo\n" + yaml), only(plugin), overrides);
  }

  // A line per case: variant, seed, and the parameters that are set.
  Names cases(const std::string& yaml, const Overrides& overrides = {}) const {
    Names lines;
    for (const Case& current : expand(read(yaml, overrides))) {
      std::string& line = lines.emplace_back(fmt::format("{} s{}", current.variant, current.seed));
      for (const Value& value : current.parameters)
        line += is_set(value) ? " " + to_text(value) : "";
    }
    return lines;
  }

  Names with_set(const std::string& yaml, const Names& assignments) const {
    return cases(yaml, {false, {"cpu.a"}, assignments});
  }
};

}  // namespace

TEST_CASE_METHOD(Study, "only the plugin is required", "[core]") {
  CHECK(cases("") == Names{"cpu.a s1 1 x 2", "cpu.b s1 1 x 2", "cuda.a s1 1 x 2"});
  CHECK(read("").name == "s");
}

TEST_CASE_METHOD(Study, "cases are crossed with the sweep, and variants change fastest", "[core]") {
  const std::string yaml =
      "variants: [cpu, 'cuda.*', cpu.b]\nparams: {ratio: 3}\nsweep: {keys: [1, 2]}\n"
      "cases: [{hash: x}, {hash: linear, ratio: 4}]\nexclude: [{variant: cuda, keys: 2}]\n";
  CHECK(cases(yaml) == Names{"cpu.b s1 1 x 3", "cuda.a s1 1 x 3", "cpu.b s1 2 x 3",
                             "cpu.b s1 1 linear 4", "cuda.a s1 1 linear 4", "cpu.b s1 2 linear 4"});
  const std::vector<Case> all = expand(read(yaml));
  CHECK(all[4].number == 4);
  CHECK(all[4].group == all[3].group);
  CHECK(all[5].group != all[4].group);
}

TEST_CASE_METHOD(Study, "the seed is swept like a parameter", "[core]") {
  const Names expected{"cpu.a s5 1 x 2", "cpu.a s6 1 x 2"};
  CHECK(with_set("seed: [5, 6]", {}) == expected);
  CHECK(with_set("sweep: {seed: {from: 5, to: 6, step: 1}}", {}) == expected);
  CHECK(with_set("seed: 1\nsweep: {seed: [5, 6]}", {}) == expected);
  CHECK(with_set("seed: 9", {"seed=[5,6]"}) == expected);
}

TEST_CASE_METHOD(Study, "--set replaces whatever the file says about a parameter", "[core]") {
  CHECK(with_set("sweep: {keys: [1, 2]}", {"keys=2^4"}) == Names{"cpu.a s1 16 x 2"});
  CHECK(with_set("cases: [{keys: 1}, {keys: 2}]", {"keys=3"}) == Names{"cpu.a s1 3 x 2"});
  CHECK(with_set("params: {ratio: 9}", {"ratio=[1.1, 1.2]"}) ==
        Names{"cpu.a s1 1 x 1.1", "cpu.a s1 1 x 1.2"});
  CHECK(with_set("", {"keys={from: 2, to: 4, times: 2}"}).size() == 2);
  CHECK(read("measure: {budget: 9s}", {false, {}, {"measure.budget=1ms"}}).measure.budget_s ==
        1e-3);
  CHECK_THROWS_WITH(with_set("", {"kyes=1"}),
                    "--set kyes=1: unknown parameter 'kyes'; did you mean 'keys'?");
  CHECK_THROWS_WITH(with_set("", {"keys"}), Says("KEY=VALUE"));
}

TEST_CASE_METHOD(Study, "quick overrides the file, and --set overrides quick", "[core]") {
  const std::string yaml =
      "variants: cpu.a\nsweep: {keys: [8, 9]}\nmeasure: {budget: 5s, timeout: 1h}\n"
      "quick: {params: {keys: 2}, measure: {budget: 1s}}";
  CHECK(cases(yaml).size() == 2);
  CHECK(cases(yaml, {true, {}, {}}) == Names{"cpu.a s1 2 x 2"});
  CHECK(cases(yaml, {true, {}, {"keys=3"}}) == Names{"cpu.a s1 3 x 2"});
  CHECK(read(yaml, {true, {}, {}}).measure.budget_s == 1);
  CHECK(read(yaml, {true, {}, {}}).measure.timeout_s == 3600);
}

TEST_CASE_METHOD(Study, "giving one of two alternatives unsets the other", "[core]") {
  CHECK(with_set("params: {slots: 7}", {}) == Names{"cpu.a s1 1 x 7"});
  CHECK_THROWS_WITH(cases("params: {slots: 7}\nsweep: {ratio: [2]}"), Says("alternatives"));
  CHECK_THROWS_WITH(with_set("params: {ratio: 2}", {"slots=7"}),
                    Says("--set slots=7: ") && Says("s.yaml:2:10"));
}

TEST_CASE_METHOD(Study, "paths are relative to the file, and output paths are filled in",
                 "[core]") {
  box.write("in.csv", "");
  const Case made =
      expand(read("params: {source: in.csv, image: '{variant}-{keys}-{case}.png'}"))[1];
  CHECK(to_text(made.parameters[4]) == box.path("in.csv"));
  CHECK(to_text(made.parameters[5]) == box.path("cpu.b-1-1.png"));
  CHECK(with_set("", {"image={seed}.png"}) == Names{"cpu.a s1 1 x 2 1.png"});
}

TEST_CASE_METHOD(Study, "a folder defaults to the file's, and a name stays relative", "[core]") {
  plugin.parameters[4].flags |= ASSAY_FOLDER;
  plugin.parameters[5].flags = ASSAY_OUTPUT_NAME;
  const Case made = expand(read("params: {image: '{case}.png'}"))[1];
  CHECK(fs::equivalent(to_text(made.parameters[4]), box.path()));
  CHECK(to_text(made.parameters[5]) == "1.png");
}

TEST_CASE_METHOD(Study, "a file that names CUDA variants runs on a build without them", "[core]") {
  plugin.variants.pop_back();
  CHECK(cases("variants: [cpu.a, cuda.a]\nbaseline: cuda\nexclude: [{variant: cuda.a}]").size() ==
        1);
  CHECK_THROWS_WITH(cases("variants: cuda"), Says("needs nvcc"));
  const Overrides on_the_cpu{.variants = {"cpu.a"}, .assignments = {}};
  CHECK(cases("variants: cuda", on_the_cpu).size() == 1);
  CHECK_THROWS_WITH(cases("variants: cpu.z", on_the_cpu), Says("unknown variant"));
}

TEST_CASE_METHOD(Study, "a mistake gets its place, its cause and the nearest name", "[core]") {
  const auto [yaml, message] = GENERATE(table<std::string, std::string>({
      {"swep: {keys: 1}", "s.yaml:2:1: unknown key 'swep'; did you mean 'sweep'?"},
      {"params:\n  kees: 1", "s.yaml:3:3: unknown parameter 'kees'; did you mean 'keys'?"},
      {"params: {keys: 0}", "s.yaml:2:16: 'keys' must be at least 1, not 0"},
      {"params: {hash: liner}", "unknown hash 'liner'; did you mean 'linear'?"},
      {"params: {keys: [1, 2]}", "belong under 'sweep'"},
      {"params:\n  keys:\n", "s.yaml:3:3: 'keys' has no value"},
      {"params: keys=1", "must be a mapping"},
      {"params: {keys: 1}\nsweep: {keys: [2]}", "s.yaml:3:9: 'keys' is given twice"},
      {"sweep: {keys: [2]}\ncases: [{keys: 1}]", "'keys' is swept"},
      {"sweep: {}", "'sweep' is empty"},
      {"sweep: {keys: {from: 1, to: 1e3, step: 1}, seed: {from: 1, to: 1e3, step: 1}}",
       "over 1000000"},
      {"variants: [cpu.c]", "s.yaml:2:12: unknown variant 'cpu.c'"},
      {"baseline: 'cpu.*'", "must be one variant"},
      {"exclude: [{keys: 1}]", "leaves no case"},
      {"measure: {min_samples: 9, max_samples: 8}", "below 'min_samples'"},
      {"measure: {cache: hot}", "unknown cache 'hot'"},
      {"measure: {timeout: 0}", "longer than zero"},
      {"save: [tabel]", "did you mean 'table'?"},
      {"plot: {x: keys, y: median}", "did you mean 'median_s'?"},
      {"quick: {params: {keys: -1}}", "at least 1"},
      {"params: {source: absent.csv}", "there is no file"},
      {"params: {image: '{key}.png'}", "unknown placeholder 'key'"},
      {"name: ../elsewhere", "file name"},
  }));
  CHECK_THROWS_AS(cases(yaml), UsageError);
  CHECK_THROWS_WITH(cases(yaml), Says(message));
}

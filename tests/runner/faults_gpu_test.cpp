#include "support/gpu.hpp"
#include "support/sandbox.hpp"

#include <set>

using namespace assay::host;

TEST_CASE("a faulty CUDA case costs only itself", "[runner][gpu]") {
  if (no_gpu()) return;
  const auto [variant, status, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"bad_address", "error", "cudaErrorIllegalAddress"},
      {"bad_launch", "error", "a kernel launch"},
      {"hangs", "timeout", "during the first run"},
      {"idle", "wrong", "is NaN"},
      {"first_time", "wrong", "(during sample 1)"},
      {"other_stream", "error", "launch on Case::stream()"},
      {"too_large", "skipped", "MiB of device memory wanted"},
      {"vast_malloc", "error", "MiB in all"},
  }));
  CAPTURE(variant);
  Sandbox box;
  box.sweep(
      fmt::format("plugin: faulty\nvariants: [cuda.{}, cuda.good]\nparams: {{spin_us: 100}}\n"
                  "measure: {{timeout: 5s, budget: 50ms}}",
                  variant));
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("status") == Texts{status, "ok"});
  CHECK_THAT(cases.get<Texts>("message")[0], Says(cause));
  CHECK(cases.get<Integers>("samples")[0] == 0);
}

TEST_CASE("GPU work is timed in full however it is launched or waited for", "[runner][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: faulty\nparams: {spin_us: 2000}\nmeasure: {budget: 100ms}\n"
      "variants: [cuda.good, cuda.gated, cuda.default_stream, cuda.waits, cuda.gated_waits,\n"
      "           cuda.joined_stream]",
      GENERATE("--set measure.cache=cold", "--set measure.cache=warm"));
  REQUIRE(exit.status == 0);
  const Results results = box.results();
  for (const double seconds : results.samples.get<Reals>("time_s")) CHECK(seconds >= 1.99e-3);
  CHECK(results.cases.get<Reals>("median_s")[4] < 0.4);  // Not the half second of a jammed gate.
  CHECK(results.cases.get<Texts>("message")[1].empty());
  CHECK_THAT(results.cases.get<Texts>("message")[4], Says("remove .gated()"));
  CHECK(results.cases.get<Reals>("upload_s")[0] > 0);
  CHECK_FALSE(results.machines.get<Texts>("gpu")[0].empty());
}

TEST_CASE("a tool prefers the GPU, and a GPU that is not there is named", "[runner][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  CHECK_THAT(box.shell("runner cuckoo --keys 1000").out, Says("cuda.bucketed: ok"));
  CHECK_THAT(box.shell("runner cuckoo cuda --device 99").err, Says("no GPU 99"));
}

// One card has to stand in for two.
TEST_CASE("cases are spread over the GPUs a group at a time", "[runner][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  const std::string yaml =
      "plugin: faulty\nvariants: [cpu.good, cuda.good, cuda.waits]\nbaseline: cpu.good\nsave: y\n"
      "params: {spin_us: 500}\nsweep: {n: {from: 4, to: 11, step: 1}}\nmeasure: {budget: 20ms, "
      "disturbed: keep}";
  CHECK_THAT(box.sweep(yaml, "--device 0,999").err, Says("GPU 999 is not there"));
  CHECK_FALSE(fs::exists(box.path("out.h5")));
  CHECK(box.sweep(yaml, "--device 0,0").status == 0);
  const Table cases = box.results().cases;
  REQUIRE(cases.get<Texts>("status") == Texts(24, "ok"));
  const auto& workers = cases.get<Reals>("worker");
  CHECK(std::set(workers.begin(), workers.end()).size() == 2);
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    CHECK(workers[row] == workers[row / 3 * 3]);
    CHECK(cases.get<Reals>("speedup")[row] > 0);
  }
}

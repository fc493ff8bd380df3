#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

struct Probing : Sandbox {
  Exit probe(const std::string& measure, const std::string& flags = "") {
    write("study.yaml",
          "plugin: echo\nmeasure: {max_samples: 2, disturbed: keep, " + measure + "}");
    return runner("study.yaml -o out.h5 " + flags);
  }
};

}  // namespace

TEST_CASE_METHOD(Probing, "probes and counters are checked before anything runs", "[explain]") {
  const auto [measure, cause] = GENERATE(table<const char*, const char*>(
      {{"probes: [kernel]", "did you mean 'kernels'"},
       {"probes: {energy: true}", "study.yaml:2"},
       {"counters: cache_misses", "did you mean 'cache-misses'"},
       {"counters: r12g", "unknown counter"},
       {"counters: dram__bytes", "with its suffix"},
       {"counters: [a__b.sum, a__b/c.sum]", "as in `ncu --metrics`"},
       {"counters: [a__b.c.sum, a__b_c.sum]", "share the column"}}));
  const Exit exit = probe(measure);
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says(cause));
}

TEST_CASE_METHOD(Probing, "a counter becomes a column, and resuming takes the same probes",
                 "[explain]") {
  const Exit exit = probe("counters: 'task-clock, lts__t_sectors.sum', probes: kernels");
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.out, Says("case 1, cpu.second: "));
  const Results stored = results();
  CHECK(stored.cases.column("run_task_clock").units == "ns");
  CHECK(stored.cases.get<Integers>("samples") == Integers{2, 2});
  CHECK(stored.cases.get<Reals>("last_sample") == Reals{2, 2});
  CHECK_THAT(runner("show out.h5 --kernels").err, Says("has no kernels"));
  CHECK(probe("probes: [counters, kernels], counters: [task-clock, lts__t_sectors.sum]", "--resume")
            .status == 0);
  CHECK_THAT(probe("probes: []", "--resume").err, Says("measure.probes"));
  CHECK_THAT(runner("submit study.yaml --explain --shards 2 --dry-run").out, Says("--explain"));
}

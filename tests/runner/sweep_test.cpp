#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

TEST_CASE("a sweep stores every sample, phase, metric and parameter", "[runner]") {
  Sandbox box;
  const std::string yaml =
      "plugin: echo\nsave: [grid, absent]\nbaseline: cpu.first\nparams: {sleep_ms: 2, loud: yes, "
      "names: [a, b]}\n"
      "sweep: {count: [-3, 4]}\nmeasure: {min_samples: 7, max_samples: 7, disturbed: keep, "
      "precision: 0}\n";
  const Exit exit = box.sweep(yaml, "--set 'label=two words'");
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.err, Says("[4/4] cpu.second count=4: ok") && !Says("\033"));
  CHECK_THAT(exit.out, Says("95% interval") && Says("speed-up") && Says("results are in out.h5"));
  CHECK(exit.out.starts_with(box.shell("runner show out.h5").out));

  const Results results = box.results();
  const Table& cases = results.cases;
  CHECK(results.attributes.text("experiment") == yaml);
  CHECK_THAT(results.attributes.text("command"), Says("--set 'label=two words'"));
  CHECK(cases.get<Integers>("count") == Integers{-3, -3, 4, 4});
  CHECK(cases.get<Integers>("loud") == Integers(4, 1));
  CHECK(cases.get<Texts>("names") == Texts(4, "a,b"));
  CHECK(cases.get<Texts>("label") == Texts(4, "two words"));
  CHECK(cases.get<Texts>("ignored") == Texts{"scale,loud", "", "scale,loud", ""});
  CHECK(cases.get<Texts>("stopped_by") == Texts(4, "max_samples"));
  CHECK(cases.get<Reals>("last_sample") == Reals(4, 7));
  CHECK(cases.get<Reals>("mean_sample") == Reals(4, 4));  // Untimed runs do not count.
  CHECK(cases.get<Texts>("message") == Texts(4, "this case has no absent to save"));
  CHECK(cases.get<Reals>("bytes_per_s")[0] == 12 / cases.get<Reals>("median_s")[0]);
  CHECK(cases.get<Reals>("peak_host_bytes")[0] > 1e6);

  const Table& samples = results.samples;
  REQUIRE(samples.rows() == 28);
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    const double sleep_s = samples.get<Reals>("sleep")[row];
    CHECK(sleep_s >= 2e-3);
    CHECK(samples.get<Reals>("fill")[row] + sleep_s <= samples.get<Reals>("time_s")[row]);
  }
}

TEST_CASE("earlier results are never overwritten without --force", "[runner]") {
  Sandbox box;
  box.write("e.yaml", "plugin: empty");
  const std::string run = "runner e.yaml --plugin-dir \"$FIXTURES\" ";
  box.write("results/e.h5", "precious");
  CHECK_THAT(box.shell(run).out, Says("results/e-2.h5"));
  CHECK_THAT(box.shell(run).out, Says("results/e-3.h5"));
  const Exit refused = box.shell(run + "-o results/e.h5");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Says("--force"));
  CHECK(box.shell(run + "--force --set absent=1").status == 2);
  CHECK(box.read("results/e.h5") == "precious");
  CHECK(box.shell(run + "--force").status == 0);
  CHECK(box.results("results/e.h5").cases.rows() == 1);
  CHECK(box.shell(run + "--force -o e.yaml").status == 2);
  CHECK(box.shell(run + "-o new/folder/x.h5").status == 0);
  CHECK_THAT(box.shell(run + "-o e.yaml/x.h5").err,
             Says("cannot make the folder") && !Says("[1/1]"));
}

TEST_CASE("a dry run lists the cases and writes nothing", "[runner]") {
  Sandbox box;
  const Exit exit = box.sweep("plugin: faulty", "--dry-run --variant 'cpu.ab*' --set 'n=[4,5]'");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("   3  cpu.aborts_last n=5\n") && Says("4 cases"));
  CHECK_FALSE(fs::exists(box.path("out.h5")));
}

TEST_CASE("what a plugin prints stays out of the results on stdout", "[runner]") {
  const Exit exit = Sandbox().sweep("plugin: faulty\nvariants: cpu.prints");
  CHECK_THAT(exit.err, Says("chatter"));
  CHECK_THAT(exit.out, !Says("chatter"));
}

TEST_CASE("a terminal gets one line with the time remaining", "[runner]") {
  Sandbox box;
  box.write("e.yaml",
            "plugin: echo\nparams: {sleep_ms: 50}\nmeasure: {max_samples: 3, disturbed: keep}");
  const Exit exit = box.shell(
      "export FIXTURES TERM=xterm; script -qec 'runner e.yaml --plugin-dir \"$FIXTURES\"' "
      "/dev/null");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out,
             Says("\r\033[K[2/2] about ") && Says(" left | cpu.second") && !Says(": ok, "));
}

TEST_CASE("without a GPU, CUDA cases are skipped with the reason", "[runner]") {
  Sandbox box;
  box.write("c.yaml", "plugin: cuckoo\nvariants: [cpu, cuda]\nparams: {keys: 100}");
  const Exit exit = box.shell("CUDA_VISIBLE_DEVICES= runner c.yaml -o out.h5");
  CHECK(exit.status == 0);
  const Table cases = box.results().cases;
#ifdef ASSAY_WITH_CUDA
  CHECK(cases.get<Texts>("status") == Texts{"ok", "skipped"});
  CHECK_THAT(cases.get<Texts>("message")[1], Says("no GPU: "));
  CHECK(cases.get<Integers>("slots")[1] == 200);
#else
  CHECK(cases.get<Texts>("status") == Texts{"ok"});
  CHECK_THAT(exit.err, Says("needs nvcc"));
#endif
  CHECK_THAT(box.shell("CUDA_VISIBLE_DEVICES= runner cuckoo --keys 9").out,
             Says("cpu.bucketed: ok"));
}

TEST_CASE("bad usage is exit 2 with the cause", "[runner]") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"", "FILE.yaml is required"},
      {"absent.yaml", "cannot read absent.yaml"},
      {"c.yaml --quik", "did you mean '--quick'?"},
      {"c.yaml --variant", "--variant"},
      {"c.yaml --variant cpu.seriel", "did you mean 'cpu.serial'?"},
      {"c.yaml --device -1", "--device"},
      {"--quick cuckoo --keys 9", "a plugin or a command goes before its flags"},
      {"c.yaml other.yaml", "other.yaml"},
      {"c.yaml -o .", "is a folder"},
      {"lsit", "did you mean 'list'?"},
      {"list cukoo", "did you mean 'cuckoo'?"},
      {"show c.yaml", "not an HDF5 file"},
      {"tool", "usage: runner tool PLUGIN"},
  }));
  CAPTURE(arguments);
  Sandbox box;
  box.write("c.yaml", "plugin: cuckoo");
  const Exit exit = box.shell("runner " + arguments);
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says(cause));
  CHECK(exit.out.empty());
}

TEST_CASE("help and version", "[runner]") {
  Sandbox box;
  CHECK_THAT(box.shell("runner --help").out, Says("--dry-run") && Says("runner show"));
  CHECK_THAT(box.shell("runner --version").out, Says("plugin ABI 1, result format 1"));
  CHECK_THAT(box.shell("runner cuckoo --help").out, Says("--hashes INTEGER") && Says("2 to 4"));
  CHECK(box.shell("runner --version >/dev/full").status == 1);
}

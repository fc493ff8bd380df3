#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

struct Sharded : Sandbox {
  Sharded() {
    write("s.yaml",
          "plugin: faulty\nvariants: [cpu.good, cpu.in_place]\nbaseline: cpu.good\nsave: y\n"
          "sweep: {n: [4, 5, 6]}\nmeasure: {max_samples: 2, disturbed: keep}");
  }
  void run(int index, int count, const std::string& flags = "") {
    REQUIRE(runner(fmt::format("s.yaml --shard {0}/{1} -o {0}.h5 --force {2}", index, count, flags))
                .status == 0);
  }
};

}  // namespace

TEST_CASE_METHOD(Sharded, "shards merge into the whole sweep, in any order", "[resume]") {
  for (int index = 0; index < 4; ++index) run(index, 4);
  CHECK(results("3.h5").cases.rows() == 0);
  Results elsewhere = results("1.h5");
  elsewhere.machines.get<Texts>("hostname")[0] = "elsewhere";
  store("1.h5", elsewhere);

  CHECK(shell("runner merge 3.h5 1.h5 2.h5 0.h5 -o out.h5").status == 0);
  const Results whole = results();
  CHECK(whole.attributes.number("complete") == 1);
  CHECK(whole.cases.get<Integers>("n") == Integers{4, 4, 5, 5, 6, 6});
  CHECK(whole.cases.get<Integers>("machine") == Integers{0, 0, 1, 1, 0, 0});
  CHECK(whole.machines.get<Texts>("hostname")[1] == "elsewhere");
  CHECK(whole.cases.get<Reals>("speedup")[3] == elsewhere.cases.get<Reals>("speedup")[1]);
  CHECK(whole.samples.get<Reals>("time_s")[4] == elsewhere.samples.get<Reals>("time_s")[0]);
  CHECK(whole.samples.get<Integers>("sample").back() == 11);
  CHECK(saved(5, "y") == Reals{2, 4, 6, 8, 10, 12});
}

TEST_CASE_METHOD(Sharded, "what is missing is named, and can be added later", "[resume]") {
  run(0, 3);
  const Exit partial = shell("runner merge 0.h5 -o out.h5");
  CHECK(partial.status == 1);
  CHECK_THAT(partial.err, Says("of the 3 shards, numbers 1 to 2 are missing"));
  CHECK_THAT(partial.out, Says("incomplete: 2 of 6"));
  run(2, 3);
  CHECK_THAT(shell("runner merge 0.h5 2.h5 -o out.h5").err, Says("1 is missing"));
  CHECK_THAT(shell("runner merge 2.h5 -o out.h5").err, Says("out.h5 exists"));
  Results stale = results("2.h5");
  for (Table* table : {&stale.cases, &stale.samples}) {
    for (Column& column : table->columns)
      std::visit([](auto& values) { values.clear(); }, column.values);
  }
  store("stale.h5", stale);
  CHECK_THAT(shell("runner merge 0.h5 stale.h5 -o out.h5").err, Says("out.h5 exists"));
  CHECK_THAT(runner("s.yaml -o out.h5 --resume").err, Says("2 of 6 cases are left"));
  CHECK(results().cases.get<Integers>("case") == Integers{0, 1, 2, 3, 4, 5});
  CHECK_THAT(shell("runner merge 0.h5 2.h5 -o out.h5").err, Says("out.h5 exists"));
}

TEST_CASE_METHOD(Sharded, "repeated and foreign shards are refused", "[resume]") {
  run(0, 3);
  run(1, 3, "--set seed=9");
  run(2, 4);
  const std::vector<std::array<std::string, 2>> merges{
      {"0.h5 ./0.h5 -o out.h5", "shard 0/3 is repeated"},
      {"0.h5 1.h5 -o out.h5", "1.h5 is foreign, from another sweep than 0.h5: seed was 1, is 9"},
      {"0.h5 2.h5 -o out.h5", "the shard was 0/3, is 2/4"},
      {"0.h5 s.yaml -o out.h5", "not an HDF5 file"},
      {"0.h5 -o 0.h5 --force", "one of the parts"},
      {"0.h5", "--output is required"}};
  for (const auto& [arguments, cause] : merges) {
    const Exit exit = shell("runner merge " + arguments);
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, Says(cause));
  }
  CHECK_FALSE(fs::exists(path("out.h5")));
  CHECK_THAT(runner("s.yaml --shard 3/3").err, Says("3 is not within 0 to 2"));
}

TEST_CASE_METHOD(Sharded, "several devices share the cases out", "[resume]") {
  CHECK(runner("s.yaml --device 0,1,2 -o out.h5").status == 0);
  CHECK(results().cases.get<Integers>("case") == Integers{0, 1, 2, 3, 4, 5});
  CHECK(saved(2, "y").size() == 5);
}

TEST_CASE_METHOD(Sharded, "a merge can be merged again", "[files]") {
  for (int index = 0; index < 3; ++index) run(index, 3);
  REQUIRE(shell("runner merge 0.h5 -o out.h5").status == 1);
  CHECK_THAT(shell("runner merge out.h5 2.h5 -o out.h5").err, Says("only 4 of the 6 cases"));
  REQUIRE(shell("runner merge 1.h5 2.h5 -o late.h5").status == 1);
  CHECK(shell("runner merge late.h5 out.h5 0.h5 -o all.h5").status == 0);
  REQUIRE(shell("runner merge 0.h5 1.h5 2.h5 -o direct.h5").status == 0);
  CHECK(runner("show all.h5 --format csv").out == runner("show direct.h5 --format csv").out);
  CHECK(results("all.h5").samples.rows() == 12);
  CHECK(saved(5, "y", "all.h5") == Reals{2, 4, 6, 8, 10, 12});

  Results again = results("0.h5");
  again.cases.get<Reals>("min_s")[0] /= 2;  // With the same median.
  store("0.h5", again);
  CHECK_THAT(shell("runner merge out.h5 0.h5 -o out.h5").err,
             Says("out.h5 and 0.h5 hold different runs of case 0"));
}

TEST_CASE_METHOD(Sharded, "a merge keeps a retry's result, in whichever part it is", "[files]") {
  for (int index = 0; index < 2; ++index) run(index, 2);
  Results failed = results("1.h5");
  std::ranges::fill(failed.cases.get<Texts>("status"), "timeout");
  store("1.h5", failed);
  REQUIRE(shell("runner merge 0.h5 1.h5 -o old.h5 && cp old.h5 new.h5").status == 0);
  REQUIRE(runner("s.yaml --retry-failed -o new.h5").status == 0);
  for (const std::string parts : {"new.h5 old.h5", "old.h5 new.h5", "new.h5 0.h5 1.h5"}) {
    CHECK_THAT(shell("runner merge --force -o out.h5 " + parts).out, Says("\n6 ok\n"));
    CHECK(results().samples.get<Reals>("time_s") == results("new.h5").samples.get<Reals>("time_s"));
  }
  CHECK_THAT(shell("runner merge 0.h5 1.h5 -o out.h5").err, Says("out.h5 exists"));
}

TEST_CASE_METHOD(Sharded, "the scripts of submit run as they are printed", "[resume]") {
  const std::string out = "it's $(a) \"@RUN@\"";
  const std::string submit =
      "submit s.yaml --shards 2 --set 'n=[7, 8]' -o " + shell_quoted(out + ".h5");
  const Exit dry = runner(submit + " --dry-run -- --time=5 '--comment=a b'");
  CHECK_THAT(dry.out, Says("--array=0-1 --exclusive --time=5 '--comment=a b'") &&
                          Says("--dependency=afterany:"));
  CHECK_FALSE(fs::exists(path(out + ".shards")));

  const std::size_t second = dry.out.rfind("#!/bin/sh");
  write("shard.sh", dry.out.substr(0, second));
  write("merge.sh", dry.out.substr(second));
  const Exit exit =
      shell("for task in 0 1 1; do SLURM_ARRAY_TASK_ID=$task sh shard.sh; done; sh merge.sh");
  CHECK(exit.status == 0);
  CHECK(results(out + ".h5").cases.get<Integers>("n") == Integers{7, 7, 8, 8});
  CHECK_THAT(runner(submit + " --resume --set seed=2").err, Says("seed was 1, is 2"));
}

TEST_CASE_METHOD(Sharded, "submit finds the shards that match, and loses none", "[resume]") {
  // It runs the first task alone, and no merge.
  write_script("sbatch",
               "for script; do :; done\ncase $* in *typo*) exit 1 ;;\n"
               "*--array*) SLURM_ARRAY_TASK_ID=0 sh \"$script\" >&2 ;; esac\necho 7\n");
  const auto submit = [&](const std::string& flags) {
    return shell("PATH=$PWD:$PATH runner submit s.yaml --shards 2 --plugin-dir \"$FIXTURES\" " +
                 flags);
  };
  REQUIRE(submit("").status == 0);
  REQUIRE(submit("--set seed=2").status == 0);
  CHECK_THAT(submit("--resume --dry-run").out, Says("merge -o results/s.h5"));

  const std::string shard = read("results/s.shards/0.h5");
  CHECK_THAT(submit("--force -- typo").err, Says("nothing was submitted"));
  CHECK(read("results/s.shards/0.h5") == shard);
  CHECK(submit("--force --set seed=3").status == 0);
  CHECK(results("results/s.shards/0.h5").cases.get<Integers>("seed")[0] == 3);

  fs::copy(path("results/s.shards/0.h5"), path("results/s.h5"));
  CHECK_THAT(submit("--resume --set seed=3").err, Says("results/s.h5 is not just a merge"));
}

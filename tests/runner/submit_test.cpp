// `runner submit`, with a script for sbatch. tests/slurm/run uses the real one.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

struct Queue : Sandbox {
  Queue() {
    write("data.txt", "data");
    write("s.yaml", experiment);
    use_sbatch("case \" $* \" in *' --quiet '* | *' -Q '*) ;; *) echo 7 ;; esac");
  }
  void use_sbatch(const std::string& body) const {
    write_script("sbatch", "echo \"$SBATCH_GRES $*\" >>calls\n" + body + "\n");
  }
  Exit submit(const std::string& flags = "", const std::string& variables = "") {
    return shell(variables +
                 " PATH=$PWD:$PATH runner submit s.yaml --shards 2 --plugin-dir \"$FIXTURES\" " +
                 flags);
  }
  Exit run_task() { return shell("SLURM_ARRAY_TASK_ID=0 sh results/s.shards/shard.sh"); }
  Names calls() const { return split(assay::trim(read("calls")), '\n'); }

  std::string experiment =
      "# 100% of $HOME = `id`, é \\\nplugin: echo\nvariants: cpu.first\nparams: {source: "
      "data.txt}\n"
      "sweep: {count: [1, 2]}\nmeasure: {max_samples: 1}\ndescription: a\n";
};

}  // namespace

TEST_CASE_METHOD(Queue, "a queued job runs the experiment as it was submitted", "[files]") {
  REQUIRE(submit().status == 0);
  write("s.yaml", "plugin: echo\nparams: {count: 99}");
  REQUIRE(run_task().status == 0);
  const Results shard = results("results/s.shards/0.h5");
  CHECK(shard.cases.get<Integers>("count") == Integers{1});
  CHECK(shard.attributes.text("experiment") == experiment);
}

TEST_CASE_METHOD(Queue, "a queued job refuses an input or a plugin that has changed", "[files]") {
  fs::create_directory(path("own"));
  fs::copy(bin_folder() / "fixtures/echo.so", path("own"));
  REQUIRE(shell("PATH=$PWD:$PATH runner submit s.yaml --shards 2 --plugin-dir own").status == 0);
  const Exit exit = shell(
      "echo more | tee -a data.txt >>own/echo.so; SLURM_ARRAY_TASK_ID=0 sh "
      "results/s.shards/shard.sh");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("since the job was submitted, the input file data.txt has changed; the "
                            "plugin's binary was"));
}

TEST_CASE_METHOD(Queue, "what sbatch took counts as submitted", "[files]") {
  SECTION("told to be quiet") {
    CHECK(submit("-- --quiet -Q").status == 0);
    CHECK_THAT(calls().at(1), Says("--dependency=afterany:7"));
  }
  SECTION("without a job id") {
    use_sbatch("");
    const Exit exit = submit();
    CHECK_THAT(exit.out, Says("Submitted 2 shards"));
    CHECK_THAT(exit.err, Says("run: sh results/s.shards/merge.sh"));
  }
  CHECK(run_task().status == 0);
}

TEST_CASE_METHOD(Queue, "the merge job asks for no GPUs unless it must", "[files]") {
  const std::string flags =
      "-- --gres gpu:1 -G2 -c 8 --gpus-per-task=1 --exclusive -p big --time=5";
  REQUIRE(submit(flags, "SBATCH_GRES=gpu:4").status == 0);
  CHECK_THAT(calls().at(0), Says("gpu:4") && Says("--array=0-1 " + flags.substr(3)));
  CHECK_THAT(calls().at(1), !Says("gpu") && Says("merge.log -p big --time=5 --dependency"));

  use_sbatch("case $* in *--gres*) echo 8 ;; *) exit 1 ;; esac");
  CHECK_THAT(submit("--force " + flags).out, Says("Job 8 merges them"));
}

TEST_CASE_METHOD(Queue, "CPU cases get a whole node, unless cores are asked for", "[files]") {
  CHECK_THAT(submit("--dry-run -- -n 1 --gres=gpu:1").out,
             Says("--array=0-1 --exclusive -n 1 --gres"));
  CHECK_THAT(submit("--dry-run -- -c16").out, !Says("--exclusive"));
}

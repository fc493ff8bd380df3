// No output takes the place of a file that matters.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

struct Filing : Sandbox {
  Filing() { write("data.txt", "data"); }
  Exit file(const std::string& yaml, const std::string& flags = "") {
    return sweep("plugin: filer\nmeasure: {max_samples: 1, disturbed: keep}\n" + yaml, flags);
  }
  Texts messages() const { return results().cases.get<Texts>("message"); }
};

}  // namespace

TEST_CASE_METHOD(Filing, "an output that would replace something is refused at once", "[files]") {
  REQUIRE(shell("mkdir sub && ln -s data.txt soft && ln data.txt hard && ln -s . here && "
                "ln -s new.txt dangling")
              .status == 0);
  const auto [yaml, complaint] = GENERATE(table<std::string, std::string>(
      {{"params: {out: study.yaml}", "out would replace the experiment"},
       {"params: {name: study.yaml}", "name would replace the experiment"},
       {"params: {in: data.txt, out: data.txt}", "out would replace in, data.txt"},
       {"params: {in: data.txt, out: sub/../data.txt}", "out would replace in"},
       {"params: {in: data.txt, out: here/data.txt}", "out would replace in"},
       {"params: {in: soft, out: data.txt}", "out would replace in, soft"},
       {"params: {in: data.txt, out: hard}", "out would replace in"},
       {"cases: [{out: data.txt}, {in: data.txt}]", "out would replace in"},
       {"cases: [{stem: data}, {data: data.txt}]", "stem would replace data, data.txt"},
       {"cases: [{stem: new}, {stem: new.txt}]", "cases 0 and 1 both write new.txt"},
       {"params: {out: out.h5}", "out would replace the result file"},
       {"params: {out: out.h5.journal}", "out would replace the journal"},
       {"params: {out: new.txt, second: dangling}", "out and second both name"},
       {"params: {out: new.txt}\nsweep: {n: [1, 2]}",
        "cases 0 and 1 both write new.txt; put {case} in out"},
       {"params: {stem: new}\nsweep: {n: [1, 2]}", "cases 0 and 1 both write new"},
       {"params: {out: '{flag}.txt'}\nsweep: {n: [1, 2]}", "both write false.txt"},
       {"params: {out: sub}", "sub is a folder"},
       {"params: {out: data.txt/new.txt}", "Not a directory"}}));
  CAPTURE(yaml);
  for (const char* flags : {"--dry-run", ""}) {
    const Exit exit = file(yaml, flags);
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, Says(complaint));
  }
  CHECK(read("data.txt") == "data");
  CHECK_THAT(read("study.yaml"), Says(yaml));
  CHECK_FALSE(fs::exists(path("out.h5")));
}

TEST_CASE_METHOD(Filing, "a tool and a check spare their inputs and their plugin", "[files]") {
  CHECK_THAT(runner("filer --in data.txt --out ./data.txt").err, Says("out would replace in"));
  CHECK_THAT(runner("check filer --set in=data.txt --set out=data.txt").err,
             Says("out would replace in"));
  for (const std::string mode : {"", " --in-process"}) {
    CHECK_THAT(runner("filer --reads data.txt --out data.txt" + mode).err,
               Says("out would replace an input"));
    CHECK_THAT(runner("filer --in data.txt --stem data" + mode).err,
               Says("an output would replace in, data.txt"));
  }
  CHECK(read("data.txt") == "data");
  const Exit exit = shell(
      "mkdir own && cp \"$FIXTURES/filer.so\" own && runner --plugin-dir own filer --out "
      "own/filer.so");
  CHECK_THAT(exit.err, Says("out would replace the plugin"));
}

TEST_CASE_METHOD(Filing, "files that a plugin names as it runs are guarded too", "[files]") {
  const auto [yaml, complaint] = GENERATE(table<std::string, std::string>(
      {{"params: {writes: study.yaml}", "an output would replace the experiment"},
       {"params: {writes: out.h5}", "an output would replace the result file"},
       {"cases: [{reads: data.txt}, {writes: data.txt}]", "an output would replace an input"},
       {"params: {writes: new.txt}\nsweep: {n: [1, 2]}", "cases 0 and 1 both write new.txt"},
       {"params: {writes: new.txt}\nsweep: {contents: [a, b]}", "both write new.txt"}}));
  CAPTURE(yaml);
  CHECK(file(yaml).status == 1);
  CHECK_THAT(messages().back(), Says(complaint) && Says("during setup"));
  CHECK(read("data.txt") == "data");
  CHECK_THAT(read("study.yaml"), Says(yaml));
}

TEST_CASE_METHOD(Filing, "the result file with its default name is guarded", "[files]") {
  write("s.yaml", "plugin: filer\nparams: {out: results/s.h5}");
  for (const char* command : {"s.yaml", "s.yaml --dry-run", "submit s.yaml --shards 2 --dry-run"})
    CHECK_THAT(runner(command).err, Says("out would replace the result file"));
}

TEST_CASE_METHOD(Filing, "cases may share a device, or a file whose contents they agree on",
                 "[files]") {
  CHECK(file("params: {out: /dev/null, writes: new.txt, contents: a}\nsweep: {n: [1, 2]}").status ==
        0);
  CHECK(read("new.txt") == "written");
  CHECK(runner("echo --target /dev/null").status == 0);
  CHECK(file("params: {out: one.txt}\nsweep: {n: [1, 2]}", "--case 1").status == 0);
}

TEST_CASE_METHOD(Filing, "the folders of outputs are made, but not by a dry run", "[files]") {
  const std::string yaml = "params: {out: 'a/{n}/x', stem: b/x, folder: c, name: d/x, writes: e/x}";
  CHECK(file(yaml, "--dry-run").status == 0);
  CHECK_FALSE(fs::exists(path("a")));
  CHECK(file(yaml).status == 0);
  for (const char* name : {"a/1/x", "b/x.txt", "c/d/x", "e/x"}) CHECK(read(name) == "written");
}

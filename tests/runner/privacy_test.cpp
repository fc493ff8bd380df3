// What is shared says nothing of its maker, and what is private stays so.
#include "common/system.hpp"
#include "store/anonymous.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <sys/utsname.h>

using namespace assay::host;

namespace {

constexpr fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;

std::string real_host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace

TEST_CASE_METHOD(Sandbox, "a result file names no host and no folder that was not typed",
                 "[files]") {
  fs::create_directories(path("alice/study/plugins"));
  fs::copy(bin_folder() / "fixtures/faulty.so", path("alice/study/plugins"));
  write("alice/study/s.yaml",
        "plugin: faulty\nvariants: [cpu.good, cpu.wrong_later]\nmeasure: {max_samples: 6}");
  const Exit exit = shell(
      "export HOME=$PWD/alice ASSAY_PLUGIN_PATH=$PWD/alice/study/plugins; cd alice/study && "
      "runner s.yaml -o ../../out.h5");
  REQUIRE(exit.status == 1);
  CHECK(read("out.h5").find("alice") == std::string::npos);
  const Results stored = results();
  CHECK_THAT(stored.cases.get<Texts>("message")[1], Says("to debug: runner s.yaml"));
  CHECK(stored.machines.get<Texts>("plugin_path")[0] == "faulty.so");
  CHECK_THAT(stored.machines.get<Texts>("hostname")[0],
             Catch::Matchers::Matches("host-[0-9a-f]{8}"));

  shell("ASSAY_HOST_NAME=node7 runner alice/study/s.yaml --plugin-dir \"$FIXTURES\" -o named.h5");
  CHECK(results("named.h5").machines.get<Texts>("hostname")[0] == "node7");
}

TEST_CASE("own paths are shortened only where they are whole", "[files]") {
  const std::string here = fs::current_path();
  const std::string home = environment("HOME");
  CHECK(without_own_paths("cannot write " + here + "/a.png") == "cannot write a.png");
  CHECK(without_own_paths("-I" + here + " -I" + here + "/src") == "-I. -Isrc");
  CHECK(without_own_paths("'" + home + "/elsewhere/a'") == "'~/elsewhere/a'");
  for (const std::string& other : {"/mnt" + home + "/a", home + "2/a"})
    CHECK(without_own_paths(other) == other);
}

TEST_CASE_METHOD(Sandbox, "this machine is still the same under its real name", "[files]") {
  REQUIRE(sweep("plugin: echo\nmeasure: {max_samples: 1}").status == 0);
  Results older = results();
  older.machines.get<Texts>("hostname")[0] = real_host_name();
  store("older.h5", older);
  const Exit same = runner("compare older.h5 out.h5");
  CHECK_THAT(same.out + same.err, !Says("machines differ"));
  older.machines.get<Texts>("hostname")[0] += "2";
  store("older.h5", older);
  const Exit other = runner("compare older.h5 out.h5");
  CHECK_THAT(other.out + other.err, Says("machines differ"));
}

TEST_CASE_METHOD(Sandbox, "a private file stays private", "[files]") {
  for (const char* name : {"out.h5", "t0"}) fs::permissions(write(name, ""), private_file);
  REQUIRE(shell("mkfifo t1").status == 0);  // The second case waits for it to be read.
  start_sweep("plugin: echo\nparams: {target: 't{case}'}\nmeasure: {max_samples: 1}");
  CHECK(eventually([&] { return !read("t0").empty(); }));
  CHECK(fs::status(path("out.h5.journal")).permissions() == private_file);
  read("t1");
  REQUIRE(wait().status == 0);
  write("open.h5", "");
  REQUIRE(runner("merge out.h5 -o copy.h5").status == 0);
  REQUIRE(runner("merge out.h5 -o open.h5 --force").status == 0);
  for (const char* name : {"out.h5", "t0", "copy.h5", "open.h5"}) {
    CAPTURE(name);
    CHECK(fs::status(path(name)).permissions() == private_file);
  }
}

TEST_CASE_METHOD(Sandbox, "users' text steers no terminal and makes no link", "[files]") {
  const Exit exit = sweep(
      "plugin: echo\nvariants: cpu.first\nmeasure: {max_samples: 1}\n"
      "description: \"see https://example.org, WWW.example.org, a@example.org and #12|x\"\n"
      "sweep: {label: [\"a\\x9b31m\", \"b\\u202e\\u2028c\"]}");
  REQUIRE(exit.status == 0);
  const std::string markdown = runner("show out.h5 --format markdown").out;
  for (const std::string& text : {exit.out, exit.err, markdown})
    CHECK_THAT(text, Says("a 31m") && Says("b  c"));
  CHECK_THAT(markdown,
             Says("see `https://example.org,` `WWW.example.org,` `a@example.org` and `#12`\\|x"));
  CHECK_THAT(runner("show out.h5 --format json").out, Says("a\\u009b31m"));
  CHECK_THAT(runner("show out.h5 --format csv").out, Says("a\xC2\x9B"
                                                          "31m"));  // For programs.
}

#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace {

// On the C interface, so that it compiles in a moment.
constexpr const char* source_text = R"(// assay: -DGREETING='"hello there"'
#include <assay/abi.h>
#include "a #part.h"
static assay_status set_up(assay_case*, void**) { return ASSAY_OK; }
static assay_status run(assay_case*, void*) { return ASSAY_OK; }
static assay_status verify(assay_case*, void*) { return VERDICT; }
extern "C" const assay_plugin* assay_plugin_entry() {
  static assay_variant variant{.size = sizeof variant, .name = "cpu.idle", .run = run};
  static const assay_variant* variants[] = {&variant, nullptr};
  static assay_plugin plugin{.abi_version = 1, .size = sizeof plugin, .name = "mine",
      .help = GREETING, .variants = variants, .setup = set_up, .verify = verify};
  return &plugin;
}
)";

class Project : public Sandbox {
 public:
  Project() {
    fs::create_directory(path("it's"));
    write("it's/mine.cpp", source_text);
    write("it's/a #part.h", "#define VERDICT ASSAY_OK\n");
  }
  Exit run(const std::string& arguments) {
    return shell("export XDG_CACHE_HOME=\"$PWD/cache\"; runner " + arguments);
  }
  Exit run_file(const std::string& flags = "") {
    return run("\"it's/mine.cpp\" --set measure.max_samples=2 " + flags);
  }
};

}  // namespace

TEST_CASE("a file is compiled again only when it or a header has changed", "[one_file]") {
  Project project;
  const Exit first = project.run_file();
  CHECK(first.status == 0);
  CHECK_THAT(first.err, Says("compiling"));
  CHECK(fs::exists(project.path("results/mine.h5")));
  project.write("it's/mine.cpp", source_text);
  CHECK_THAT(project.run_file().err, !Says("compiling"));

  const auto written = fs::last_write_time(project.path("it's/a #part.h"));
  project.write("it's/a #part.h", "#define VERDICT 1       \n");
  fs::last_write_time(project.path("it's/a #part.h"), written);
  CHECK_THAT(project.run_file().err, Says("compiling") && Says("wrong"));
  project.write("it's/a #part.h", "#define VERDICT ASSAY_OK\n");
  CHECK_THAT(project.run_file().err, !Says("compiling") && Says(": ok"));
}

TEST_CASE("further sources and archives are watched too", "[one_file]") {
  Project project;
  const auto archive = [&](const char* verdict) {
    project.write("it's/b.cpp", std::string("int b() { return ") + verdict + "; }");
    REQUIRE(project.shell("cd \"it's\" && c++ -c -fPIC b.cpp && ar rcs libb.a b.o").status == 0);
  };
  archive("0");
  project.write("it's/mine.cpp", std::string("// assay: a.cpp -L. -lb\n") + source_text);
  project.write("it's/a.cpp", "#include \"a.h\"\nint b();\nint a() { return A + b(); }");
  project.write("it's/a.h", "#define A 0");
  project.write("it's/a #part.h", "int a();\n#define VERDICT a()\n");
  CHECK(project.run_file().status == 0);
  CHECK_THAT(project.run_file().err, !Says("compiling"));
  archive("1");
  CHECK_THAT(project.run_file().err, Says(": wrong"));
  project.write("it's/a.h", "#define A -1");
  CHECK(project.run_file().status == 0);
  project.write("it's/a #part.h", "#define VERDICT 1\n");
  CHECK_THAT(project.run_file().err, Says(": wrong"));
}

TEST_CASE("a compiler's errors come through", "[one_file]") {
  Project project;
  project.write("it's/a #part.h", "\n#error not yet\n");
  const Exit exit = project.run_file();
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("a #part.h:2:2: error: ") && Says("mine.cpp did not compile"));
  CHECK_THAT(project.run("absent.cu").err, Says("there is no file absent.cu"));
}

TEST_CASE("a card that nvcc does not know leaves the CPU variants to run", "[one_file]") {
  Project project;
  project.write("it's/mine.cu", source_text);
  project.write("nvcc", R"(#!/bin/bash
[[ " $* " != *" -arch=native "* ]] || { echo "Unsupported gpu architecture" >&2; exit 1; }
for word; do [[ $word == -X[cl]*=* || $word == -lineinfo ]] || kept+=("$word"); done
exec c++ -x c++ -fPIC "${kept[@]}"
)");
  fs::permissions(project.path("nvcc"), fs::perms::owner_all);
  const Exit exit = project.shell(
      "CUDACXX=$PWD/nvcc CUDAFLAGS=-arch=native XDG_CACHE_HOME=$PWD/cache runner \"it's/mine.cu\" "
      "--set measure.max_samples=2");
  CHECK_THAT(exit.err, !Says("Unsupported"));
  CHECK(exit.status == 0);
}

TEST_CASE("a file serves wherever a plugin's name does", "[one_file]") {
  Project project;
  CHECK_THAT(project.run("list \"it's/mine.cpp\"").out, Says("mine: hello there"));
  CHECK_THAT(project.run("check \"it's/mine.cpp\"").out,
             Says("verify passed although run was left out"));
  CHECK_THAT(project.run("tool \"it's/mine.cpp\"").out, Says("ok, verified"));
  project.write("it's/study.yaml", "plugin: mine.cpp\nmeasure: {max_samples: 2}\n");
  CHECK(project.run("\"it's/study.yaml\"").status == 0);
  CHECK(
      project.run("- <<EOF\n{plugin: \"it's/mine.cpp\", measure: {max_samples: 2}}\nEOF").status ==
      0);
  CHECK_THAT(project.run_file("surplus").err, Says("unexpected argument 'surplus'"));
  CHECK_THAT(project.run_file("--force -o \"it's/a #part.h\"").err, Says("the plugin"));
}

TEST_CASE("a file is known by its sources", "[one_file]") {
  Project project;
  REQUIRE(project.run_file("-o out.h5").status == 0);
  fs::remove_all(project.path("cache"));
  CHECK(project.run_file("-o out.h5 --resume").status == 0);
  fs::copy(project.path("it's"), project.path("before"));
  project.write("it's/a #part.h", "#define VERDICT 0\n");
  CHECK_THAT(project.run_file("-o out.h5 --resume").err, Says("the plugin's binary"));
  project.write("before/a #part.h", "#define VERDICT ASSAY_WRONG\n");
  project.run_file("-o both.h5 --against before");
  CHECK_THAT(project.run("show both.h5 --format json").out,
             Says("\"status\": \"ok\"") && Says("\"run_against_status\": \"wrong\""));
}
